#include "Train/Minimise.h"
#include <nlopt.h>

using namespace llvm;
using namespace passport;

static double evaluate(unsigned Size, const double *Point, double *Gradient,
                       void *F) {
  std::fill_n(Gradient, Size, 0);
  return (*static_cast<Objective *>(F))({Point, Size}, {Gradient, Size});
}

std::vector<double> passport::minimise(Objective F, std::vector<double> Start,
                                       double Bound, int MaxEvaluations) {
  nlopt_opt Optimiser = nlopt_create(NLOPT_LD_LBFGS, Start.size());
  nlopt_set_min_objective(Optimiser, evaluate, &F);
  nlopt_set_lower_bounds1(Optimiser, -Bound);
  nlopt_set_upper_bounds1(Optimiser, Bound);
  nlopt_set_vector_storage(Optimiser, 20);
  nlopt_set_maxeval(Optimiser, MaxEvaluations);
  // A line search that stalls at a kink counts as a failure, but leaves the
  // lowest point so far.
  double Lowest = 0;
  nlopt_optimize(Optimiser, Start.data(), &Lowest);
  nlopt_destroy(Optimiser);
  return Start;
}
