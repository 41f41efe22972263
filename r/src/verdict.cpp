#include "convert.h"

using namespace midline;

// [[Rcpp::export(rng = false)]]
std::string core_verdict_summary(const Rcpp::List& verdict) {
  return summary(r::from_verdict(verdict));
}
