// Instantiates dense and sparse decompositions.

#include <Eigen/Dense>
#include <Eigen/Sparse>

using namespace Eigen;
using SparseXd = SparseMatrix<double>;

VectorXd dense(const MatrixXd &A, const VectorXd &B) {
  return A.partialPivLu().solve(B) + A.ldlt().solve(B) + A.llt().solve(B) +
         A.colPivHouseholderQr().solve(B) + A.eigenvalues().real() +
         SelfAdjointEigenSolver<MatrixXd>(A).eigenvalues();
}

VectorXd sparse(const SparseXd &A, const VectorXd &B) {
  return SparseLU<SparseXd>(A * A).solve(B) +
         SimplicialLDLT<SparseXd>(A + A).solve(B) +
         BiCGSTAB<SparseXd, IncompleteLUT<double>>(A).solve(B);
}
