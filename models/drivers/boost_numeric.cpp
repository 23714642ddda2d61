// Instantiates special functions, long integers and Voronoi diagrams.

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/ellint_3.hpp>
#include <boost/math/special_functions/expint.hpp>
#include <boost/math/special_functions/owens_t.hpp>
#include <boost/math/special_functions/polygamma.hpp>
#include <boost/math/special_functions/zeta.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <boost/polygon/segment_data.hpp>
#include <boost/polygon/voronoi.hpp>

using namespace boost::math;
using namespace boost::polygon;
using Integer = boost::multiprecision::cpp_int;

double special(double A, double B, double X, int N) {
  return cyl_bessel_j(A, X) + cyl_bessel_k(A, X) + cyl_neumann(A, X) +
         ibeta_inv(A, B, X) + gamma_p_inv(A, X) + ellint_3(A, B, X) +
         expint(N, X) + owens_t(A, X) + polygamma(N, X) + zeta(X);
}

std::string integers(const Integer &A, const Integer &B, const char *Text) {
  Integer Power = powm(A, B, Integer(Text)), Divisor = gcd(A, B),
          Root = sqrt(A);
  return Integer(Power * Root / Divisor).str();
}

void voronoi(std::vector<segment_data<int>> &In, voronoi_diagram<double> *Out) {
  construct_voronoi(In.begin(), In.end(), Out);
}
