// Instantiates dense, sparse and statistical operations.

#include <armadillo>

using namespace arma;

mat dense(mat &A, const mat &B, cube &C, const uvec &Indices) {
  A = conv2(A, B) + kron(A, B) + A.t() * B + repmat(B, 2, 3) + shift(B, 1);
  A = sort(A) + cumsum(B) + diff(B) + cor(A, B) + unique(A) + reverse(B);
  A = median(A) + var(B) + normalise(B) + real(ifft(fft(A))) + trimatu(B);
  A(Indices, Indices) = join_cols(B, A.rows(1, 2)) + toeplitz(B.col(0));
  C = sum(C, 1) + max(C, 2) + mean(C.slices(1, 2), 0) + resize(C, 2, 3, 4);
  return conv_to<mat>::from(hist(A, 5) + sort_index(B) + find(A > B));
}

sp_mat sparse(sp_mat &A, const sp_mat &B, mat &C) {
  A.submat(1, 1, 5, 5) = A * B + A % B - B.t();
  A.shed_rows(1, 2);
  C = A * C + C * B;
  return join_rows(A, sp_mat(C)) + kron(A, B) + mean(A) + var(B) + max(A);
}

bool cluster(mat &Means, const mat &Data, gmm_diag &Model) {
  return kmeans(Means, Data, 4, static_spread, 9, false) &&
         Model.learn(Data, 4, maha_dist, static_subset, 9, 9, 1e-9, false);
}
