#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "fitting/ladder.hpp"
#include "fitting/score.hpp"
#include "fitting/search.hpp"
#include "midline/error.hpp"
#include "starts/reconnect.hpp"
#include "starts/starts.hpp"

namespace midline {
namespace {

constexpr double kCoarseRung = 1.45;
constexpr double kFineRung = 1.2;

class Race {
 public:
  Race(const Problem& problem, const Field& field, Narrator& narrator, std::string suffix)
      : problem_(problem),
        field_(field),
        narrator_(narrator),
        suffix_(std::move(suffix)),
        arena_(field.arena()),
        terrain_{field.cloud.points,     field.cloud.weights, field.neighbours,
                 problem.options.closed, field.pins,          problem.options.seed} {}

  std::vector<Trial> run(const std::optional<Trial>& varied) {
    narrator_.begin(Stage::kSearch, 0.3);
    enter(first_starts());
    if (trials_.empty())
      throw InputError("no start has any length among these rows. Try other starts.");
    narrator_.begin(Stage::kSmoothness, 0.5);
    tune(leaders());
    if (std::count(problem_.families.begin(), problem_.families.end(), "perturbed") > 0)
      perturb(varied.value_or(trials_.front()));
    if (!problem_.smoothness) {
      Trial& best = trials_.front();
      best.step(arena_, 2);
      best.judge(field_.cloud, arena_);
      climb_both_ways(best, field_.cloud, arena_, kFineRung, problem_.workers);
      narrator_.catch_up(best, &field_.space);
    }
    if (problem_.smoothness && problem_.smoothness->form == Smoothness::Form::kPenalty)
      withdraw_doubled();
    return std::move(trials_);
  }

 private:
  [[nodiscard]] std::vector<Recipe> first_starts() const {
    std::vector<Recipe> recipes;
    for (const GivenStart& start : problem_.given) {
      recipes.push_back(
          {start.name, [this, &start] { return field_.space.reduce(start.vertices); }});
    }
    for (const std::string& family : problem_.families) {
      for (Recipe& recipe : family_starts(family, terrain_)) recipes.push_back(std::move(recipe));
    }
    return recipes;
  }

  /// The smoothness that the user asked for, as far as a loop can bear it.
  [[nodiscard]] Smoothness requested(Trial& trial) const {
    Smoothness amount = *problem_.smoothness;
    if (problem_.options.closed && amount.form == Smoothness::Form::kDf) {
      amount.value = std::max(
          amount.value, least_loop_df(trial.shape.length(), std::max(0.3 * trial.width(arena_),
                                                                     1e-3 * trial.shape.length())));
    }
    return amount;
  }

  /// Fits and judges new starts. Where `like` is given, they are smoothed as it is.
  void enter(const std::vector<Recipe>& recipes, const Trial* like = nullptr) {
    std::vector<std::optional<Trial>> entered(recipes.size());
    problem_.workers.run(recipes.size(), [&](std::size_t task) {
      const std::size_t k = recipes.size() - 1 - task;  // the later ones take longer
      std::optional<Trial>& trial = entered[k];
      trial = Trial::from_polyline(recipes[k].name + suffix_,
                                   joined_to_pins(recipes[k].vertices(), field_.pins),
                                   problem_.options.closed, arena_);
      if (!trial) return;
      if (problem_.smoothness) {
        trial->retune(requested(*trial), arena_, true);
        trial->step(arena_, 3);
      } else if (field_.cloud.points.cols() == 1) {
        trial->retune(Smoothness::straight(), arena_);
      } else if (like != nullptr) {
        trial->retune(like->smoothness, arena_);
      }
      trial->step(arena_, 2);
      trial->judge(field_.cloud, arena_);
    });
    for (std::optional<Trial>& trial : entered) {
      if (!trial) continue;
      narrator_.catch_up(*trial, &field_.space);
      trials_.push_back(std::move(*trial));
    }
    rank();
  }

  void rank() {
    std::stable_sort(trials_.begin(), trials_.end(),
                     [](const Trial& a, const Trial& b) { return a.score < b.score; });
  }

  /// Whether two trials put nearly all the rows in the same order.
  [[nodiscard]] bool same_route(Trial& a, Trial& b) const {
    if (std::abs(std::log(a.shape.length() / b.shape.length())) > 0.1) return false;
    const Placement& first = a.view(arena_).placed;
    const Placement& second = b.view(arena_).placed;
    const std::size_t n = first.order.size();
    const std::size_t stride = n / 100 + 1;
    std::size_t jumps = 0;
    for (std::size_t k = stride; k < n; k += stride) {
      const std::size_t i = first.order[k - stride];
      const std::size_t j = first.order[k];
      double apart = std::abs(second.positions[j] - second.positions[i]) / b.shape.length();
      if (problem_.options.closed) apart = std::min(apart, 1 - apart);
      if (std::abs(apart - (first.positions[j] - first.positions[i]) / a.shape.length()) > 0.05)
        ++jumps;
    }
    return jumps == 0;
  }

  /// The best few routes by score, and the best by fit alone. That one may only be charged for
  /// freedom that it does not need.
  [[nodiscard]] std::vector<std::size_t> leaders() {
    std::vector<std::size_t> chosen;
    const auto choose = [&](double charge, std::size_t until) {
      std::vector<double> scores;
      for (const Trial& trial : trials_)
        scores.push_back(std::min(trial.surprise + charge * trial.df, 1e6));
      for (const std::size_t k : sorted_order(scores)) {
        if (chosen.size() >= until) break;
        if (trials_[k].surprise > trials_.front().surprise + 0.1) continue;
        if (std::none_of(chosen.begin(), chosen.end(), [&](std::size_t other) {
              return k == other || same_route(trials_[k], trials_[other]);
            }))
          chosen.push_back(k);
      }
    };
    choose(charge_per_df(field_.cloud), 2);
    choose(0, 4);
    return chosen;
  }

  void tune(const std::vector<std::size_t>& chosen) {
    problem_.workers.run(chosen.size(), [&](std::size_t k) {
      Trial& trial = trials_[chosen[k]];
      if (problem_.smoothness) {
        trial.dropped_early = false;
        trial.step(arena_, 8);
        trial.judge(field_.cloud, arena_);
      } else {
        climb(trial, field_.cloud, arena_, kCoarseRung);
      }
    });
    for (const std::size_t k : chosen) narrator_.catch_up(trials_[k], &field_.space);
    rank();
  }

  /// Tunes a new best route, and returns whether there is one.
  bool challenge(const std::vector<Recipe>& recipes, const Trial& best) {
    enter(recipes, &best);
    if (trials_.front().name == best.name) return false;
    Trial previous = best;
    if (same_route(trials_.front(), previous)) {
      trials_.front().dropped_early = false;
      return false;
    }
    tune({0});
    return true;
  }

  void perturb(Trial best) {
    if (!(best.shape.length() > 0)) return;
    challenge(perturbed_starts(terrain_, best.shape.path(), best.df, best.width(arena_)), best);

    constexpr int kMostRounds = 4;
    for (int round = 0, made = 0; round < kMostRounds; ++round) {
      best = trials_.front();
      std::vector<Recipe> recipes;
      for (const std::size_t cuts : {1U, 2U, 4U, 8U}) {
        if (auto vertices = reconnected(best.shape.path(), best.df, cuts)) {
          recipes.push_back(
              {"perturbed-rejoined-" + std::to_string(++made), [vertices] { return *vertices; }});
        }
      }
      if (!challenge(recipes, best)) break;
    }
  }

  /// A fine tour of a thick cloud can run up one side of it and back down the other, or fold back
  /// at an end. The criterion does not charge for length and would favour that, so such a tour is
  /// not offered to it.
  void withdraw_doubled() {
    const double length = trials_.front().shape.length();
    const double surprise = trials_.front().surprise;
    std::erase_if(trials_, [&](const Trial& trial) {
      return !trial.name.starts_with("given") && trial.shape.length() > 1.05 * length &&
             trial.surprise > surprise;
    });
  }

  const Problem& problem_;
  const Field& field_;
  Narrator& narrator_;
  std::string suffix_;
  Arena arena_;
  Terrain terrain_;
  std::vector<Trial> trials_;
};

}  // namespace

std::vector<Trial> race(const Problem& problem, const Field& field, Narrator& narrator,
                        const std::string& suffix, const std::optional<Trial>& varied) {
  return Race(problem, field, narrator, suffix).run(varied);
}

}  // namespace midline
