#ifndef PASSPORT_DETAIL_EXPORT_H
#define PASSPORT_DETAIL_EXPORT_H

/// Marks what libPassport exports. Everything else in it is hidden.
#define PASSPORT_API __attribute__((visibility("default")))

#endif // PASSPORT_DETAIL_EXPORT_H
