// Keeps a ThinLTO cache from serving code that was made under another policy.
//
// lld's cache key has the text of its -mllvm options, but not the contents of
// the files that they name, nor PASSPORT_OPTIONS. On a hit no plugin is called.
// So as soon as it is loaded, Passport reads the linker's command line, and
// keeps a stamp in the cache with a digest of what the key leaves out. If that
// has changed, or the stamp is missing, the cache is emptied. Each link holds a
// shared lock on the stamp, so none can add old code to a cache that another
// has just emptied.

#ifndef PASSPORT_PLUGIN_LINKCACHE_H
#define PASSPORT_PLUGIN_LINKCACHE_H

#include "llvm/Support/Error.h"

namespace passport {

/// Call at load time. It does nothing unless the host is a linker with a cache.
llvm::Error stampLinkCache();

/// Fails if there is a cache whose key does not show that Passport is loaded.
llvm::Error checkLinkCacheIsKeyed();

} // namespace passport

#endif // PASSPORT_PLUGIN_LINKCACHE_H
