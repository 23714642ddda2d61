#include "Train/Minimise.h"
#include <cmath>
#include <nlopt.h>

using namespace llvm;
using namespace passport;

static double evaluate(unsigned Size, const double *Point, double *Gradient,
                       void *F) {
  std::fill_n(Gradient, Size, 0);
  return (*static_cast<Objective *>(F))({Point, Size}, {Gradient, Size});
}

Expected<std::vector<double>> passport::minimise(Objective F,
                                                 std::vector<double> Start,
                                                 double Bound,
                                                 int MaxEvaluations) {
  std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> Owner(
      nlopt_create(NLOPT_LD_LBFGS, Start.size()), nlopt_destroy);
  nlopt_opt Optimiser = Owner.get();
  nlopt_result Status =
      std::min({nlopt_set_min_objective(Optimiser, evaluate, &F),
                nlopt_set_lower_bounds1(Optimiser, -Bound),
                nlopt_set_upper_bounds1(Optimiser, Bound),
                nlopt_set_vector_storage(Optimiser, 20),
                nlopt_set_maxeval(Optimiser, MaxEvaluations)});
  double Lowest = HUGE_VAL;
  if (Status > 0)
    Status = nlopt_optimize(Optimiser, Start.data(), &Lowest);

  // A line search that stalls at a kink counts as a failure, but leaves the
  // lowest point so far.
  if (Status < 0 && Status != NLOPT_FAILURE && Status != NLOPT_ROUNDOFF_LIMITED)
    return createStringError(Twine("fitting failed: NLopt says ") +
                             nlopt_result_to_string(Status));
  if (!std::isfinite(Lowest) ||
      !all_of(Start, [](double X) { return std::isfinite(X); }))
    return createStringError("fitting failed: the loss is not finite");
  return Start;
}
