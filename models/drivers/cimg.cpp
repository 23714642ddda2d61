// Instantiates CImg's algorithms. The whole class would take minutes.

#define cimg_display 0
#define cimg_verbosity 0
#include <CImg.h>

using Image = cimg_library::CImg<float>;
using Bytes = cimg_library::CImg<unsigned char>;
using Faces = cimg_library::CImgList<unsigned>;

void filter(Image &A, Image &B, Bytes &C, float X, int N) {
  A.blur(X).blur_box(X).blur_median(N).blur_bilateral(B, X, X);
  A.blur_guided(B, X, X).blur_anisotropic(X).sharpen(X).vanvliet(X, N);
  C.erode(N).dilate(N).erode(C).dilate(C).equalize(N).quantize(N);
  A.distance(X).distance_eikonal(X, B).watershed(B).label().haar();
  B = A.get_hessian()[N] + A.get_gradient()[N] + A.get_FFT()[N];
}

void transform(Image &A, Image &B, Bytes &C, float X, int N) {
  A.resize(N, N, N, N, N).rotate(X, N, N).warp(B, N, N, N).shift(N, N, N, N, N);
  C.mirror(N).crop(N, N, N, N, N).index(C, X).map(C, N).autocrop().sort(N, N);
  A.RGBtoHSV().HSLtoRGB().RGBtoLab().LabtoRGB().RGBtoCMYK().resize_tripleXY();
}

void solve(Image &A, Image &B, Image &C, Faces &F, float X) {
  A.SVD(A, B, C);
  A.symmetric_eigen(B, C);
  A.invert().solve(B).solve_tridiagonal(C).dijkstra(0, 1, B);
  A = B.get_isosurface3d(F, X) * B.get_isoline3d(F, X);
}

void draw(Bytes &A, Bytes &B, Image &Z, const float *Ink, float X, int N) {
  A.draw_line(N, 1, 2, N, Ink, X).draw_spline(N, 1, X, X, 2, N, X, X, Ink);
  A.draw_triangle(N, 1, 2, N, 3, 4, Ink, X).draw_polygon(Z, Ink, X);
  A.draw_triangle(Z, N, 1, X, 2, N, X, 3, 4, X, Ink, X, X, X, X);
  A.draw_circle(N, N, N, Ink, X).draw_ellipse(N, N, X, X, X, Ink, X);
  A.draw_image(N, N, Z, B, X).draw_fill(N, N, Ink, X).draw_plasma(X, X, N);
  A.draw_graph(Z, Ink, X, N, N).draw_gaussian(X, X, X, Ink, X);
}
