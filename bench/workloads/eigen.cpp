// Solves dense and sparse linear systems with Eigen.

#include "workload.h"

#include <Eigen/LU>
#include <Eigen/SparseCholesky>

using Eigen::MatrixXd;
using Eigen::VectorXd;

static MatrixXd drawMatrix(int Rows, int Columns, uint32_t &State) {
  return MatrixXd::NullaryExpr(Rows, Columns,
                               [&] { return draw(&State, -999, 999) / 999.0; });
}

/// Least squares, by the normal equations.
static VectorXd fit(uint32_t &State) {
  const int Unknowns = draw(&State, 100, 180);
  const MatrixXd Inputs = drawMatrix(2 * Unknowns, Unknowns, State);
  const VectorXd Outputs = drawMatrix(2 * Unknowns, 1, State);
  const MatrixXd Normal = Inputs.transpose() * Inputs;
  return Normal.partialPivLu().solve(Inputs.transpose() * Outputs);
}

/// The steady heat of a square plate with sources scattered over it.
static VectorXd diffuse(uint32_t &State) {
  const int Side = draw(&State, 40, 70);
  const int Cells = Side * Side;
  Eigen::SparseMatrix<double> Lower(Cells, Cells);
  Lower.reserve(Eigen::VectorXi::Constant(Cells, 3));
  for (int Cell = 0; Cell < Cells; ++Cell) {
    Lower.insert(Cell, Cell) = 4 + (draw(&State, 0, 9) / 100.0);
    if ((Cell + 1) % Side != 0)
      Lower.insert(Cell + 1, Cell) = -1;
    if (Cell + Side < Cells)
      Lower.insert(Cell + Side, Cell) = -1;
  }
  const VectorXd Sources = drawMatrix(Cells, 1, State);
  return Eigen::SimplicialLDLT<decltype(Lower)>(Lower).solve(Sources);
}

int main(int Argc, char **Argv) {
  Task Given = readTask(Argc, Argv);
  // Cachegrind reports other caches than the machine's, and Eigen would then
  // do other work.
  Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 8 << 20);
  for (int Round = 0; Round < Given.Rounds; ++Round)
    for (auto Solve : {fit, diffuse}) {
      const VectorXd Solution = Solve(Given.State);
      printChecksum("solution", Solution.data(),
                    Solution.size() * sizeof(double));
    }
  return 0;
}
