#include "fitting/descend_each.hpp"

#include "fitting/descent.hpp"

namespace midline {

void descend_each(std::vector<Trial>& trials, const Problem& problem, const Sample& sample,
                  const LossScale& scale, bool recording) {
  const FitOptions& options = problem.options;
  const Arena arena{sample.points, sample.weights, options.loss, problem.pins, recording};
  problem.workers.run(trials.size(), [&](std::size_t k) {
    Trial& trial = trials[k];
    trial.step(arena);
    LocalObjective objective(sample.rows(), nullptr, scale, {});
    DescentRules rules{trial.smoothness.value, problem.pins, arena.radius, options.max_iter,
                       options.tol};
    rules.on_step = [&](const Path& path) {
      if (recording) trial.unseen.push_back(path);
    };
    const Descent descent = descend(trial.shape, objective, rules);
    trial.forget();
    trial.shape = descent.last.shape;
    trial.df = descent.last.df(rules.penalty);
    trial.total = descent.last.criterion.total;
    trial.converged = descent.stop == Stop::kConverged;
    trial.dropped_early = false;
  });
}

}  // namespace midline
