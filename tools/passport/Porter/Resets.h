// Which operations leave nothing of an object as it was.

#ifndef PASSPORT_PORTER_RESETS_H
#define PASSPORT_PORTER_RESETS_H

#include "Porter/Source.h"

namespace passport::porter {

/// Whether it is a container's, so that its name says what it does. A stream's
/// clear() is for its flags.
bool isContainer(const Source &S, const clang::CXXMethodDecl &Method);

/// Whether the pass can see the storage that an emptied container keeps.
bool showsStorage(const Source &S, const clang::FieldDecl &Field);

/// Whether it leaves nothing of one of LLVM's helpers as it was.
bool startsAfresh(const clang::CXXMethodDecl &Method);

/// Whether this is a clear() that clears each member of its class.
bool clearsAll(const Source &S, const clang::CXXMethodDecl &Method);

bool replacesAll(const Source &S, const clang::FunctionDecl *Assignment);

bool hasOwnFieldsBeside(const Source &S, const clang::FieldDecl &Field,
                        const clang::Expr &Part);

} // namespace passport::porter

#endif // PASSPORT_PORTER_RESETS_H
