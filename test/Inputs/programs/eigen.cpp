// Multiplies, inverts and factorises matrices with Eigen.

#include "support.h"

#include <Eigen/Core>
#include <Eigen/LU>

template <typename Matrix> static void fill(Matrix &Values, uint32_t &State) {
  for (auto &Value : Values.reshaped())
    Value = nextRandom(&State) / 65536.0;
}

template <typename Matrix>
static void printMatrix(const char *Label, const Matrix &Values) {
  printChecksum(Label, Values.data(), Values.size() * sizeof(double));
}

int main() {
  uint32_t State = 7;

  Eigen::Matrix4d Small;
  fill(Small, State);
  printMatrix("inverse", Small.inverse().eval());

  // Small enough that Eigen's blocking, and so its rounding, does not depend
  // on the size of the machine's caches.
  Eigen::MatrixXd Large(31, 31);
  Eigen::VectorXd Right(Large.rows());
  fill(Large, State);
  fill(Right, State);
  printMatrix("square", (Large * Large).eval());
  printMatrix("solution", Large.fullPivLu().solve(Right).eval());
  return 0;
}
