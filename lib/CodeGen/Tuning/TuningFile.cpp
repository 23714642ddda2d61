#include "Model/Inputs.h"
#include "Support/Diagnostics.h"
#include "Support/InputFile.h"
#include "passport/Tuning.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/xxhash.h"
#include <charconv>
#include <cmath>
#include <set>

using namespace llvm;
using namespace passport;

constexpr StringLiteral FormatName = "passport-tuning", FormatVersion = "1";
constexpr StringLiteral CostName = "callee_saved_cost";
constexpr uint64_t MaxFileSize = 256 << 20;

constexpr std::pair<StringLiteral, std::optional<Network> Model::*> Heads[] = {
    {"eviction", &Model::Eviction}, {"priority", &Model::Priority}};

/// The shortest text that reads back as the same number, in any locale.
template <typename T> static std::string toText(T Number) {
  char Text[32];
  return {Text, std::to_chars(Text, std::end(Text), Number).ptr};
}

template <typename T> static bool fromText(StringRef Text, T &Number) {
  auto [End, EC] = std::from_chars(Text.begin(), Text.end(), Number);
  return EC == std::errc() && End == Text.end() && std::isfinite(Number);
}

/// Each word starts with a space. The order is that of the arithmetic.
static std::string describe(const Model &M, unsigned Index) {
  std::vector<std::string> Features = getRangeFeatureNames();
  std::string Text = (" " + CostName + "=").str();
  Text += toText(M.CalleeSavedCosts[Index]);
  for (auto [Head, Which] : Heads) {
    const std::optional<Network> &Net = M.*Which;
    if (!Net || Net->isZero(Index))
      continue;
    const Network::Layer &Only = Net->Layers.front();
    Text += (" " + Head + "=" + toText(Only.Bias[Index])).str();
    for (auto [I, Input] : enumerate(Net->Inputs))
      Text += (" " + Head + "." + Features[Input] + "=" +
               toText(Only.Weights[(Index * Net->Inputs.size()) + I]))
                  .str();
  }
  return Text;
}

static std::string labelOf(const Model &M) {
  return utohexstr(xxh3_64bits(describe(M, 0)) >> 32, /*LowerCase=*/true, 8);
}

static Expected<Model> parsePolicy(ArrayRef<StringRef> Words) {
  std::vector<std::string> Features = getRangeFeatureNames();
  Model M;
  M.Targets = {"any"};
  for (StringRef Word : Words) {
    auto [Name, Number] = Word.split('=');
    float Value = 0;
    if (!fromText(Number, Value))
      return createStringError(quote(Word) + " is not NAME=NUMBER");
    if (Name == CostName && Value >= 0) {
      M.CalleeSavedCosts = {Value};
      continue;
    }
    std::pair<StringRef, StringRef> Parts = Name.split('.');
    const auto *Head =
        find_if(Heads, [&](const auto &H) { return H.first == Parts.first; });
    auto Feature = find(Features, Parts.second);
    if (Head == std::end(Heads) ||
        (!Parts.second.empty() && Feature == Features.end()))
      return createStringError(quote(Word) + " is no part of a policy");
    std::optional<Network> &Net = M.*Head->second;
    if (!Net)
      Net = Network{{{{}, {0}}}, {}};
    if (Parts.second.empty()) {
      Net->Layers.front().Bias = {Value};
    } else {
      Net->Inputs.push_back(Feature - Features.begin());
      Net->Layers.front().Weights.push_back(Value);
    }
  }
  return M;
}

Expected<std::string> Tuning::addPolicy(const Model &From, unsigned Index) {
  if (From.Is != Model::Kind::Residual || any_of(Heads, [&](const auto &Head) {
        const std::optional<Network> &Net = From.*Head.second;
        return Net && Net->Layers.size() != 1;
      }))
    return createStringError("only a residual model whose eviction and "
                             "priority networks are linear can be tuned with");
  if (From.isNeutral(Index))
    return Stock.str();
  std::string Text = describe(From, Index);
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  Model Alone = cantFail(parsePolicy(Words));
  return Policies.try_emplace(labelOf(Alone), Alone).first->first;
}

void Tuning::add(const Key &Function, const Entry &Result) {
  // A file's functions come in order.
  Entry &Old = Functions.try_emplace(Functions.end(), Function, Result)->second;
  if (std::tie(Old.Candidates, Result.After, Result.Before, Result.Policy,
               Result.Set) <
      std::tie(Result.Candidates, Old.After, Old.Before, Old.Policy, Old.Set))
    Old = Result;
}

std::string Tuning::print() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "format " << FormatName << ' ' << FormatVersion << '\n';
  std::set<StringRef> Used;
  for (const auto &[Function, E] : Functions) {
    OS << "function " << Function.first << ' '
       << format_hex_no_prefix(Function.second, 16) << ' ' << E.Policy << ' '
       << E.Candidates << '/' << format_hex_no_prefix(E.Set, 6) << ' '
       << toText(E.Before) << ' ' << toText(E.After) << '\n';
    Used.insert(E.Policy);
  }
  for (const auto &[Label, M] : Policies)
    if (Used.count(Label))
      OS << "policy " << Label << describe(M, 0) << '\n';
  return Text;
}

static Error parseHeader(ArrayRef<StringRef> Words) {
  if (Words.size() != 3 || Words[0] != "format" || Words[1] != FormatName)
    return createStringError(
        Words[0] == "version" && Words.back().contains("git-lfs")
            ? "the file is a Git LFS pointer; run git lfs pull"
            : "a tuning file starts with 'format passport-tuning 1'");
  if (Words[2] != FormatVersion)
    return createStringError("its format version is " + quote(Words[2]) +
                             ", and this Passport reads " + FormatVersion);
  return Error::success();
}

static Error parseLine(ArrayRef<StringRef> Words, Tuning &T) {
  if (Words[0] == "function") {
    uint64_t Hash = 0;
    Tuning::Entry E;
    if (Words.size() != 7 || !Words[1].starts_with('"') ||
        Words[2].getAsInteger(16, Hash) ||
        !fromText(Words[4].split('/').first, E.Candidates) ||
        Words[4].split('/').second.getAsInteger(16, E.Set) ||
        !fromText(Words[5], E.Before) || !fromText(Words[6], E.After))
      return createStringError(
          "expected 'function \"NAME\" HASH POLICY COUNT/SET BEFORE AFTER'");
    E.Policy = Words[3];
    T.add({Words[1].str(), Hash}, E);
    return Error::success();
  }
  if (Words[0] == "policy" && Words.size() > 2) {
    Expected<Model> M = parsePolicy(Words.drop_front(2));
    if (!M)
      return M.takeError();
    if (labelOf(*M) != Words[1])
      return createStringError("policy " + quote(Words[1]) +
                               " has been edited or cut short");
    T.Policies.try_emplace(Words[1].str(), std::move(*M));
    return Error::success();
  }
  return createStringError(
      Words[0].starts_with("<<<<<<<")
          ? "there is a merge conflict; 'passport merge' can join both sides"
          : "expected 'function' or 'policy', and its fields");
}

Expected<Tuning> Tuning::parse(StringRef Text) {
  if (hasUTF16ByteOrderMark(ArrayRef(Text.begin(), Text.end())))
    return createStringError("the file is in UTF-16; save it as UTF-8");
  Text.consume_front("\xEF\xBB\xBF");
  Tuning T;
  bool HasHeader = false;
  size_t Number = 0;
  SmallVector<StringRef, 8> Words;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Words.clear();
    SplitString(Line, Words);
    if (Words.empty() || Words[0].starts_with('#'))
      continue;
    if (Error E = std::exchange(HasHeader, true) ? parseLine(Words, T)
                                                 : parseHeader(Words))
      return createStringError("line " + Twine(Number) + ": " +
                               toString(std::move(E)));
  }
  if (!HasHeader)
    return createStringError("the file is empty");
  for (const auto &[Function, E] : T.Functions)
    if (E.Policy != Stock && !T.Policies.count(E.Policy))
      return createStringError("policy " + quote(E.Policy) +
                               " is missing; is the file cut short?");
  return T;
}

Expected<Tuning> Tuning::load(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> File = readInput(Path, MaxFileSize);
  if (!File)
    return File.takeError();
  return parse((*File)->getBuffer());
}
