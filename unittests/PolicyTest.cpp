// TFLite policies, against what TensorFlow's interpreter gave for them.
// test/Inputs/policies/make.py made both.

#include "Model/TFLite/Policy.h"
#include "Support/Files.h"
#include "gmock/gmock.h"
#include <cmath>

using namespace llvm;
using namespace passport;
using namespace passport::tflite;

using Numbers = std::map<std::string, std::vector<double>>;

static std::string pathOf(const Twine &Name) {
  return (PASSPORT_TEST_INPUTS "/policies/" + Name).str();
}

static std::vector<Numbers> readCases(const Twine &Name) {
  return cantFail(
      json::parse<std::vector<Numbers>>(cantFail(readFile(pathOf(Name)))));
}

static void run(Evaluator &Machine, const TensorFormat &Format,
                const Numbers &Inputs) {
  std::vector<float> Floats;
  std::vector<int64_t> Ints;
  cantFail(Machine.run([&](size_t I) -> const void * {
    const std::vector<double> &Values = Inputs.at(Format.Inputs[I].name());
    Floats.assign(Values.begin(), Values.end());
    Ints.assign(Values.begin(), Values.end());
    if (Format.Inputs[I].isElementType<float>())
      return Floats.data();
    return Ints.data();
  }));
}

template <typename T> static double take(StringRef &Bytes) {
  T Value;
  std::memcpy(&Value, Bytes.bytes_begin(), sizeof(T));
  Bytes = Bytes.drop_front(sizeof(T));
  return double(Value);
}

static Numbers getOutputs(Evaluator &Machine, const Policy &P,
                          const TensorFormat &Format) {
  Numbers Outputs;
  Outputs[Format.Decision.name()] = {
      Format.isEviction() ? double(Machine.getDecision<int64_t>())
                          : Machine.getDecision<float>()};
  std::string Extras = Machine.getExtras();
  StringRef Rest = Extras;
  for (const TensorSpec &Spec : P.ExtraSpecs)
    for (size_t I = 0; I != Spec.getElementCount(); ++I)
      Outputs[Spec.name()].push_back(
          Spec.isElementType<float>()     ? take<float>(Rest)
          : Spec.isElementType<int32_t>() ? take<int32_t>(Rest)
                                          : take<int64_t>(Rest));
  return Outputs;
}

namespace {
MATCHER(isWithinRounding, "") {
  auto [Ours, Theirs] = arg;
  return std::fabs(Ours - Theirs) <= 1e-5 * std::max(1.0, std::fabs(Theirs));
}
} // namespace

TEST(Policy, GivesTheInterpretersOutputs) {
  for (StringRef Name : {"greedy", "operators", "priority"}) {
    TensorFormat Format = Name == "priority" ? TensorFormat::forPriority()
                                             : TensorFormat::forEviction();
    Policy P = cantFail(Policy::load(pathOf(Name), Format));
    Evaluator Machine(P, /*Seed=*/0);
    std::vector<Numbers> Wanted = readCases(Name + "/expected.json");
    ASSERT_EQ(Wanted.size(), 3U);
    for (auto [Inputs, Theirs] : zip_equal(readCases("inputs.json"), Wanted)) {
      // This must not disturb an operator that has a seed.
      Machine.beginFunction("f");
      run(Machine, Format, Inputs);
      Numbers Ours = getOutputs(Machine, P, Format);
      EXPECT_EQ(Ours.size(), Theirs.size());
      for (const auto &[Output, Values] : Theirs)
        EXPECT_THAT(Ours[Output],
                    testing::Pointwise(isWithinRounding(), Values))
            << Name.str() << ": " << Output;
    }
  }
}

TEST(Policy, SamplesByItsLogitsAndRepeats) {
  constexpr unsigned Draws = 2000;
  TensorFormat Format = TensorFormat::forEviction();
  Policy P = cantFail(Policy::load(pathOf("sampling"), Format));
  Numbers Inputs = readCases("inputs.json")[0];
  std::vector<double> Odds;
  auto Draw = [&](uint64_t Seed, StringRef Function, unsigned Count) {
    Evaluator Machine(P, Seed);
    Machine.beginFunction(Function);
    std::vector<int64_t> Columns;
    for (unsigned I = 0; I != Count; ++I) {
      run(Machine, Format, Inputs);
      Columns.push_back(Machine.getDecision<int64_t>());
    }
    Odds = getOutputs(Machine, P, Format)["logits"];
    return Columns;
  };
  EXPECT_EQ(Draw(0, "f", 20), Draw(0, "f", 20));
  EXPECT_NE(Draw(0, "f", 20), Draw(1, "f", 20));
  EXPECT_NE(Draw(0, "f", 20), Draw(0, "g", 20));

  std::vector<int64_t> Columns = Draw(0, "f", Draws);
  transform(Odds, Odds.begin(), [](double Logit) { return std::exp(Logit); });
  for (auto [Column, Share] : enumerate(Odds)) {
    double Mean = Draws * Share / sum_of(Odds);
    EXPECT_NEAR(count(Columns, int64_t(Column)), Mean, 4 * std::sqrt(Mean));
  }
}

TEST(Policy, ReportsAnIndexBeyondItsTable) {
  TensorFormat Format = TensorFormat::forEviction();
  Policy P = cantFail(Policy::load(pathOf("greedy"), Format));
  std::vector<int64_t> Sevens(EvictNothing + 1, 7);
  EXPECT_EQ(
      toString(Evaluator(P, 0).run([&](size_t) { return Sevens.data(); })),
      "an index of GATHER is out of range");
}

TEST(Policy, RefusesEveryTruncation) {
  std::string File = cantFail(readFile(pathOf("priority/model.tflite")));
  // What ends the file is padding, and a field that nothing reads.
  for (size_t Size = 0; Size + 8 < File.size(); ++Size)
    EXPECT_TRUE(
        errorToBool(Graph::parse(StringRef(File).take_front(Size)).takeError()))
        << Size;
}
