// The constructors go to the two wrappers, with the members that they
// configure. The wrappers hand those to the algorithm's class.

#ifndef PASSPORT_PORTER_CONSTRUCTORS_H
#define PASSPORT_PORTER_CONSTRUCTORS_H

#include "Porter/LegacyPass.h"

namespace passport::porter {

class Constructors {
public:
  static Expected<Constructors> read(const Source &S, const LegacyPass &P);

  /// Who needs a part of a constructor.
  enum Owner { Legacy = 1, New = 2, Impl = 4 };

  /// \p Ctor, which is a definition, less the parts that \p For does not need.
  void trim(const clang::CXXConstructorDecl &Ctor, unsigned For,
            Edits &E) const;

  /// What the new pass must be told, where the legacy one asks its manager.
  struct Extra {
    std::string Parameter, Name, Initializer;
  };
  /// A constructor of the new-PM class, which takes \p Extras first. If it uses
  /// the file's own things, its definition is added to \p Apart.
  std::string renderNew(const clang::CXXConstructorDecl &Ctor, StringRef Class,
                        llvm::ArrayRef<Extra> Extras, const Edits &E,
                        std::string &Apart) const;

  std::vector<const clang::CXXCtorInitializer *>
  getInitializers(const clang::CXXConstructorDecl &Ctor, unsigned For) const;
  std::vector<const clang::Stmt *>
  getStatements(const clang::CXXConstructorDecl &Ctor, unsigned For) const;

  /// Whether making the algorithm's object does more than fill it in.
  bool hasEffects(const LegacyPass &P) const;

  /// The members that arguments set, or that describe the pass. In order.
  std::vector<const clang::FieldDecl *> Settings;

private:
  explicit Constructors(const Source &S) : S(&S) {}

  unsigned ownerOf(const clang::CXXCtorInitializer &Init) const;
  unsigned ownerOf(const clang::CXXConstructorDecl &Ctor,
                   const clang::Stmt &Statement) const;

  const Source *S;
};

/// The definitions of those that the file writes out.
std::vector<const clang::CXXConstructorDecl *>
findConstructors(const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_CONSTRUCTORS_H
