#include "Tuning/ObjectBytes.h"
#include "Compat/EmittedNames.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Mangler.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Support/Endian.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::object;
using namespace passport;

/// A section's index, and an address in it.
using Place = std::pair<uint64_t, uint64_t>;

static std::string getSymbol(const GlobalValue &F, const TargetMachine &TM) {
  // In XCOFF the plain name is the function's descriptor.
  SmallString<64> Symbol(TM.getTargetTriple().isOSBinFormatXCOFF() ? "." : "");
  Mangler().getNameWithPrefix(Symbol, &F, /*CannotUsePrivateLabel=*/true);
  return Symbol.str().str();
}

void ObjectBytes::note(const MachineFunction &MF) {
  Printed &Own = BySymbol[getSymbol(MF.getFunction(), MF.getTarget())];
  Own.Name = MF.getName();
  Own.ExceptionTable =
      compat::ExceptionTablePrefix.str() + utostr(MF.getFunctionNumber());
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      Own.JumpTables +=
          Table.MBBs.size() * Tables->getEntrySize(MF.getDataLayout());
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block.instrs())
      for (const MachineOperand &Op : MI.operands())
        if (Op.isGlobal() &&
            Op.getGlobal()->getName().starts_with(compat::OutlinedPrefix)) {
          Own.Outlined.push_back(getSymbol(*Op.getGlobal(), MF.getTarget()));
          ++OutlinedCalls[Own.Outlined.back()];
        }
}

static std::optional<Place> findPlace(const SymbolRef &Symbol) {
  auto Section = expectedToOptional(Symbol.getSection());
  auto Address = expectedToOptional(Symbol.getAddress());
  if (!Section || !Address || *Section == Symbol.getObject()->section_end())
    return std::nullopt;
  return Place((*Section)->getIndex(), *Address);
}

/// The size of each entry of .eh_frame, by the code that it describes.
static std::map<Place, uint64_t> measureFrames(const ObjectFile &File) {
  std::map<Place, uint64_t> Sizes;
  for (const SectionRef &Relocations : File.sections()) {
    auto Section = expectedToOptional(Relocations.getRelocatedSection());
    if (!File.isELF() || !Section || *Section == File.section_end() ||
        expectedToOptional((*Section)->getName()) != ".eh_frame")
      continue;
    StringRef Frames = cantFail((*Section)->getContents());
    auto Read = [&](uint64_t At) -> uint64_t {
      return support::endian::read32(Frames.data() + At,
                                     File.isLittleEndian() ? endianness::little
                                                           : endianness::big);
    };
    // An entry has its length, a link, and then the address of its code.
    DenseMap<uint64_t, uint64_t> ByField;
    for (uint64_t At = 0; At + 12 <= Frames.size(); At += Read(At) + 4)
      ByField[At + 8] = Read(At) + 4;
    for (ELFRelocationRef Pointer : Relocations.relocations()) {
      uint64_t Field = Pointer.getOffset(), Size = ByField.lookup(Field);
      if (!Size || Pointer.getSymbol() == File.symbol_end())
        continue;
      if (std::optional<Place> Code = findPlace(*Pointer.getSymbol())) {
        Code->second +=
            expectedToOptional(Pointer.getAddend()).value_or(Read(Field));
        Sizes[*Code] = Size;
      }
    }
  }
  return Sizes;
}

Measurement ObjectBytes::measure(StringRef Object) const {
  Measurement Bytes;
  auto File = ObjectFile::createObjectFile(MemoryBufferRef(Object, ""));
  if (!File)
    return {toString(File.takeError()), {}, {}};
  // A label has no size but the distance to the next.
  std::set<Place> Marks;
  for (const SectionRef &Section : (*File)->sections()) {
    Marks.emplace(Section.getIndex(), Section.getAddress() + Section.getSize());
    if (Section.isBerkeleyText() || Section.isBerkeleyData())
      Bytes.Total.Code += double(Section.getSize());
  }
  StringMap<uint64_t> Sizes;
  StringMap<Place> Tables;
  std::map<Place, uint64_t> Frames = measureFrames(**File);
  for (auto [Symbol, Size] : computeSymbolSizes(**File)) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    std::optional<Place> Start = findPlace(Symbol);
    if (Start && Name.starts_with(compat::ExceptionTablePrefix))
      Marks.insert(Tables[Name] = *Start);
    else if (Start && Size)
      Sizes[Name] = Size + Frames[*Start];
  }
  for (const auto &[Name, Start] : Tables)
    if (auto Next = Marks.upper_bound(Start); Next != Marks.end())
      Sizes[Name] = Next->second - Start.second;
  for (const auto &[Symbol, Own] : BySymbol) {
    if (!Sizes.contains(Symbol))
      continue;
    Cost &Sum = Bytes.Functions[Own.Name];
    Sum.Code = double(Sizes.lookup(Symbol) + Sizes.lookup(Own.ExceptionTable) +
                      Own.JumpTables);
    for (const std::string &Callee : Own.Outlined)
      Sum.Data += double(Sizes.lookup(Callee)) / OutlinedCalls.lookup(Callee);
  }
  return Bytes;
}
