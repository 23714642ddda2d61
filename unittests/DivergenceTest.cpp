#include "Diff/Divergence.h"
#include "Diff/Assembly.h"
#include "gmock/gmock.h"

using namespace passport::tool;

/// A letter names each pass.
static std::string blame(const std::string &LeftPasses,
                         std::vector<int64_t> Left,
                         const std::string &RightPasses,
                         std::vector<int64_t> Right) {
  auto Make = [](const std::string &Letters, std::vector<int64_t> Prints) {
    History H{{}, std::move(Prints)};
    for (char Letter : Letters)
      H.Passes.emplace_back(1, Letter);
    return H;
  };
  std::optional<Divergence> Where = findDivergence(
      Make(LeftPasses, std::move(Left)), Make(RightPasses, std::move(Right)));
  return Where
             ? Where->Pass + Where->RightPass + (Where->Lasts ? "" : " undone")
             : "none";
}

TEST(Divergence, BlamesTheFirstPassWhoseDifferenceLasts) {
  EXPECT_EQ(blame("abcd", {1, 2, 3, 4}, "abcd", {1, 2, 3, 4}), "none");
  EXPECT_EQ(blame("abcd", {1, 2, 3, 4}, "abcd", {1, 2, 7, 8}), "c");
  EXPECT_EQ(blame("abcd", {1, 2, 3, 4}, "abcd", {1, 6, 3, 8}), "d");
  EXPECT_EQ(blame("abcd", {1, 2, 3, 4}, "abcd", {1, 6, 3, 4}), "b undone");
  EXPECT_EQ(blame("abcd", {1, 2, 3, 4}, "abcd", {5, 6, 7, 8}), "a");
}

TEST(Divergence, BlamesAPassThatIsIdleOnOneSide) {
  EXPECT_EQ(blame("abcd", {1, 2, 2, 4}, "abcd", {1, 1, 1, 8}), "b");
  EXPECT_EQ(blame("abcd", {1, 1, 1, 8}, "abcd", {1, 2, 2, 4}), "b");
  EXPECT_EQ(blame("abcd", {1, 1, 1, 1}, "abcd", {1, 1, 1, 4}), "d");
}

TEST(Divergence, CopesWithOtherPipelines) {
  EXPECT_EQ(blame("abc", {1, 2, 3}, "axxbc", {1, 1, 1, 2, 3}), "none");
  EXPECT_EQ(blame("abc", {1, 2, 3}, "axxbc", {1, 1, 5, 6, 7}), "x");
  EXPECT_EQ(blame("axbc", {1, 5, 6, 7}, "abc", {1, 2, 3}), "x");
  EXPECT_EQ(blame("abc", {1, 2, 3}, "axc", {1, 5, 6}), "bx");
}

TEST(Assembly, NumbersLabelsAfreshAndDropsOnlyComments) {
  Assembly A = Assembly::parse("\t.globl f // -- Begin function f\n"
                               ".LBB7_2: // a comment\n"
                               "\tmov w0, #1\n"
                               "\tb .LBB7_2\n"
                               "  // -- End function\n"
                               "\t.asciz \"a // b\"\n"
                               "\t.ident \"clang 23\"\n");
  EXPECT_THAT(A.Functions,
              testing::ElementsAre(testing::Pair(
                  "f", "\t.globl f\n.LBB0:\n\tmov w0, #1\n\tb .LBB0\n")));
  EXPECT_EQ(A.Rest, "\t.asciz \"a // b\"\n");
}
