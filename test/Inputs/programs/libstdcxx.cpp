// Sorts, counts and converts words with libstdc++, and unwinds through live
// objects whenever a conversion throws.

#include "support.h"

#include <algorithm>
#include <deque>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

static std::vector<std::string> makeWords() {
  const std::string Alphabet = "0123456789xyz";
  std::vector<std::string> Words(500);
  uint32_t State = 8;
  for (std::string &Word : Words)
    for (uint32_t Left = 1 + (nextRandom(&State) % 12); Left > 0; --Left)
      Word += Alphabet[nextRandom(&State) % Alphabet.size()];
  return Words;
}

static std::string describe(const std::vector<std::string> &Words) {
  std::unordered_map<std::string, int> Seen;
  std::map<std::string, int> Failures;
  std::deque<int> Numbers;
  for (const std::string &Word : Words) {
    try {
      const std::string Signed = (++Seen[Word] % 2 == 0 ? "-" : "+") + Word;
      Numbers.push_front(std::stoi(Signed));
    } catch (const std::invalid_argument &) {
      ++Failures["not a number"];
    } catch (const std::out_of_range &) {
      ++Failures["too large"];
    }
  }
  std::sort(Numbers.begin(), Numbers.end());

  std::ostringstream Text;
  for (const int Number : Numbers)
    Text << Number << ' ';
  for (const auto &[Reason, Count] : Failures)
    Text << Reason << '=' << Count << ' ';
  return Text.str();
}

int main() {
  std::vector<std::string> Words = makeWords();
  std::stable_sort(Words.begin(), Words.end());
  const std::string Text = describe(Words);
  printChecksum("words", Text.data(), Text.size());
  return 0;
}
