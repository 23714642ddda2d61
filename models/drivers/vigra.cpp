// Instantiates image filters, segmentation and linear algebra.

#include <vigra/boundarytensor.hxx>
#include <vigra/distancetransform.hxx>
#include <vigra/edgedetection.hxx>
#include <vigra/flatmorphology.hxx>
#include <vigra/labelvolume.hxx>
#include <vigra/linear_algebra.hxx>
#include <vigra/multi_convolution.hxx>
#include <vigra/multi_distance.hxx>
#include <vigra/multi_watersheds.hxx>
#include <vigra/nonlineardiffusion.hxx>
#include <vigra/regression.hxx>
#include <vigra/resizeimage.hxx>

using namespace vigra;

void images(MultiArray<2, float> &A, MultiArray<2, float> &B,
            MultiArray<2, UInt8> &C, MultiArray<2, TinyVector<float, 3>> &T,
            double X) {
  boundaryTensor(A, T, X);
  structureTensor(A, T, X, X);
  cannyEdgeImageWithThinning(A, C, X, X, 1);
  discMedian(C, C, 3);
  distanceTransform(C, B, 0, 2);
  nonlinearDiffusion(A, B, DiffusivityFunctor<float>(X), X);
  resizeImageLinearInterpolation(A, B);
  resizeImageSplineInterpolation(A, B);
}

void volumes(MultiArray<3, float> &A, MultiArray<3, unsigned> &L, double X) {
  gaussianSmoothMultiArray(A, A, X);
  separableMultiDistance(L, A, true);
  labelVolumeSix(A, L);
  watershedsMultiArray(A, L);
}

void solve(Matrix<double> &A, Matrix<double> &B, Matrix<double> &C) {
  linearSolve(A, B, C, "QR");
  symmetricEigensystem(A, B, C);
  nonnegativeLeastSquares(A, B, C);
}
