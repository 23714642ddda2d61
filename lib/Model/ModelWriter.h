#ifndef PASSPORT_MODEL_MODELWRITER_H
#define PASSPORT_MODEL_MODELWRITER_H

#include "passport/Model.h"

namespace passport {

/// The file of a residual model, which Model::parse reads back.
std::string serialise(const Model &M);

} // namespace passport

#endif // PASSPORT_MODEL_MODELWRITER_H
