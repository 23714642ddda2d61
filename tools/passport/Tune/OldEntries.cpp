#include "Tune/OldEntries.h"
#include "Tuning/Identity.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

std::map<std::string, const TuningRow *>
tool::findIncumbents(const Tuning &File, const CountJudge &Bed,
                     ArrayRef<std::string> Hot) {
  std::map<std::string, const TuningRow *> Best;
  for (const TuningRow &Each : File.Functions) {
    std::string Stem = getStem(Each.first.first).str();
    if (Each.second.isStock() || !is_contained(Hot, Stem))
      continue;
    auto IsOwn = [&](const TuningRow &R) {
      return Bed.getFunction(Stem).Forms.count(
          Tuning::identify(R.first, R.second));
    };
    const TuningRow *&Held = Best[Stem];
    if (!Held ||
        (IsOwn(Each) == IsOwn(*Held) ? Each.second.isBetterThan(Held->second)
                                     : IsOwn(Each)))
      Held = &Each;
  }
  return Best;
}

bool tool::isFor(const TuningRow &Entry, const CountJudge::Namesakes &Group) {
  const std::optional<Shape> &Tuned = Entry.second.Code;
  return !Tuned ||
         any_of(make_second_range(Group.Forms), [&](const Shape &Own) {
           return Own.Kind == Tuned->Kind ||
                  getLikeness(Own, *Tuned) >= LeastLikeness;
         });
}

Tuning tool::addOldEntries(Tuning New, Tuning Old) {
  // What was not tried must not hide an old entry that is only alike.
  std::set<StringRef> Held;
  for (const auto &[Key, Entry] : Old.Functions)
    if (!Entry.isStock())
      Held.insert(getStem(Key.first));
  for (auto &[Key, Entry] : make_early_inc_range(New.Functions))
    if (!Entry.wasTried() && Held.count(getStem(Key.first)))
      New.Functions.erase(Tuning::Key(Key));

  for (auto &[Key, Entry] : make_early_inc_range(Old.Functions))
    if (!Entry.wasTried())
      Old.Functions.erase(Tuning::Key(Key));
  if (!Old.Functions.empty())
    New.merge(Old);
  return New;
}
