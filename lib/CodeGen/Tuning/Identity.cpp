// Users' files hold shapes, so how they are computed must stay as it is.

#include "Tuning/Identity.h"
#include "Tuning/PolicyText.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace passport;

static bool isPlain(char C) {
  return C > ' ' && C <= '~' && C != '"' && C != '\\';
}

/// With no early exit it is vectorised, which C++'s long names need.
static bool isPlain(StringRef Text) {
  uint8_t Others = 0;
  for (char C : Text)
    Others |= !isPlain(C);
  return !Others;
}

static std::string escape(StringRef Symbol, bool KeepsUTF8) {
  if (isPlain(Symbol))
    return ("\"" + Symbol + "\"").str();
  std::string Name = "\"";
  for (char C : Symbol)
    if (isPlain(C) || (KeepsUTF8 && !isASCII(C)))
      Name += C;
    else
      Name += "\\" + toHex(StringRef(&C, 1));
  return Name + '"';
}

std::string passport::getKeyName(StringRef Symbol) {
  // ThinLTO's suffix for a static function changes with the module's path.
  return escape(Symbol.contains('.') ? get_stable_name(Symbol) : Symbol,
                /*KeepsUTF8=*/false);
}

std::string passport::getSymbol(StringRef Name) {
  std::string Symbol;
  for (StringRef Rest = Name.trim('"'); !Rest.empty();) {
    uint8_t Byte = Rest.front();
    bool IsEscape = Byte == '\\' && Rest.size() >= 3 &&
                    tryGetHexFromNibbles(Rest[1], Rest[2], Byte);
    Symbol += char(Byte);
    Rest = Rest.drop_front(IsEscape ? 3 : 1);
  }
  return Symbol;
}

std::string passport::getReadableName(StringRef KeyName) {
  if (!KeyName.contains('\\'))
    return KeyName.str();
  std::string Symbol = getSymbol(KeyName);
  const UTF8 *Start = StringRef(Symbol).bytes_begin();
  return escape(Symbol, isLegalUTF8String(&Start, Start + Symbol.size()));
}

std::string passport::getEscapedName(StringRef Name) {
  return isPlain(Name.trim('"')) ? Name.str()
                                 : escape(getSymbol(Name), /*KeepsUTF8=*/false);
}

StringRef passport::getStem(StringRef Name) {
  StringRef Stem = Name.drop_front().drop_back();
  for (size_t End = Stem.size(); End > 1; --End) {
    if (Stem[End - 1] == '.' && End != Stem.size())
      Stem = Stem.take_front(End - 1);
    else if (!isDigit(Stem[End - 1]))
      break;
  }
  return Stem;
}

namespace {
enum Sort { Load, Store, Call, Branch, Phi, Address, Integer, Other, Sorts };
} // namespace

static Sort getSort(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Load:
    return Load;
  case Instruction::Store:
    return Store;
  case Instruction::Call:
  case Instruction::Invoke:
    return Call;
  case Instruction::PHI:
    return Phi;
  case Instruction::GetElementPtr:
    return Address;
  default:
    if (I.isTerminator())
      return Branch;
    return I.getType()->isIntegerTy() ? Integer : Other;
  }
}

/// Exact below 32, and to a sixteenth above that.
static uint64_t packCount(uint64_t Count) {
  if (Count < 16)
    return Count;
  unsigned Shift = Log2_64(Count) - 4;
  return std::min<uint64_t>((uint64_t(Shift) * 16) + (Count >> Shift), 255);
}

static uint64_t unpackCount(uint8_t Byte) {
  return Byte < 16 ? Byte : uint64_t(16 + (Byte % 16)) << ((Byte / 16) - 1);
}

static uint64_t mix(uint64_t Hash, uint64_t Word) {
  Hash = (Hash + Word + 1) * 0x9E3779B97F4A7C15;
  return Hash ^ (Hash >> 32);
}

Shape passport::measureShape(const Function &F) {
  Shape Code;
  Code.Kind = xxh3_64bits(
      Triple::getArchTypeName(F.getParent()->getTargetTriple().getArch()));
  uint64_t Counts[Sorts] = {};
  for (const BasicBlock &Block : F) {
    uint64_t Hash = 0;
    for (const Instruction &I : Block) {
      if (isa<PseudoProbeInst>(I))
        continue;
      ++Counts[getSort(I)];
      // An operand counts by what makes it, and all constants are alike.
      uint64_t Operands = 0;
      for (const Value *Operand : I.operand_values()) {
        uint64_t Maker = isa<Constant>(Operand) ? 1 : Operand->getValueID();
        Operands += Maker * Maker;
      }
      Hash = mix(Hash, I.getOpcode() + (I.getType()->getTypeID() << 8) +
                           (Operands << 16));
    }
    // A sum, since a profile may reorder the blocks.
    Code.Kind += mix(Hash, 0);
  }
  for (uint64_t Count : Counts)
    Code.Mix = (Code.Mix << 8) | packCount(Count);
  return Code;
}

double passport::getLikeness(const Shape &A, const Shape &B) {
  uint64_t Common = 0, Either = 0;
  for (unsigned Shift = 0; Shift != 8 * Sorts; Shift += 8) {
    uint64_t InA = unpackCount(A.Mix >> Shift),
             InB = unpackCount(B.Mix >> Shift);
    Common += std::min(InA, InB);
    Either += std::max(InA, InB);
  }
  return Either ? double(Common) / double(Either) : 0;
}

std::string passport::printShape(const Shape &Code) {
  return utohexstr(Code.Kind, /*LowerCase=*/true, 16) + "/" +
         utohexstr(Code.Mix, /*LowerCase=*/true, 16);
}

std::optional<Shape> passport::parseShape(StringRef Text) {
  auto [Kind, Mix] = Text.split('/');
  Shape Code;
  if (!fromHexText(Kind, Code.Kind) || !fromHexText(Mix, Code.Mix))
    return std::nullopt;
  return Code;
}
