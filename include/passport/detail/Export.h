#ifndef PASSPORT_DETAIL_EXPORT_H
#define PASSPORT_DETAIL_EXPORT_H

/// Marks what libPassport exports. Everything else in it is hidden.
#define PASSPORT_API __attribute__((visibility("default")))

/// Goes up whenever a binary that was built with older headers would misread a
/// type or a function. A plugin's is checked as it is loaded.
#define PASSPORT_ABI "3"
/// Puts that number in the symbols that take this type, so that the system
/// refuses to start a program that has another.
#define PASSPORT_VERSIONED __attribute__((abi_tag("abi" PASSPORT_ABI)))

#endif // PASSPORT_DETAIL_EXPORT_H
