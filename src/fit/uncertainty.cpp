#include "fit/uncertainty.hpp"

#include <algorithm>

#include "fit/descent.hpp"

namespace carom::fit {
namespace {

// A determined value has the same variance under either ridge. That of any other grows as the ridge shrinks.
constexpr double kCoarseRidge = 1e-8;
constexpr double kFineRidge = 1e-10;

// The factor by which the other unknowns may inflate a variance, before a vague value is put down to them.
constexpr double kTangled = 1e4;

Matrix inverseWithRidge(Matrix matrix, const Matrix& sizes, double ridge) {
  for (std::size_t i = 0; i < matrix.rows; ++i) matrix(i, i) += sizes(i, i) > 0 ? ridge * sizes(i, i) : 1;
  return solveSymmetric(matrix, identity(matrix.rows));
}

// The diagonal of the inverse of JᵀJ, by blocks: for each group its own unknowns, and then the shared ones.
std::vector<std::vector<double>> variances(const std::vector<Matrix>& normals, std::size_t ownCount,
                                           double ridge) {
  const Indices own = indicesFrom(0, ownCount);
  const Indices shared = indicesFrom(ownCount, normals[0].rows - 1);
  std::vector<std::vector<double>> found(normals.size());
  std::vector<Matrix> responses;
  Matrix whole(shared.size(), shared.size());
  Matrix reduced = whole;
  for (std::size_t g = 0; g < normals.size(); ++g) {
    Matrix inner = normals[g].part(own, own);
    for (const std::size_t i : own) inner(i, i) += inner(i, i) > 0 ? ridge * inner(i, i) : 1;
    const Matrix inverse = solveSymmetric(inner, identity(ownCount));
    for (const std::size_t i : own) found[g].push_back(inverse(i, i));
    const Matrix coupling = normals[g].part(own, shared);
    responses.push_back(solveSymmetric(inner, coupling));
    whole.add(normals[g].part(shared, shared));
    reduced.add(transposeTimes(coupling, responses[g]), -1);
  }
  reduced.add(whole);
  const Matrix covariance = inverseWithRidge(reduced, whole, ridge);
  for (std::size_t g = 0; g < normals.size(); ++g) {
    for (std::size_t j = 0; j < shared.size(); ++j) {
      for (std::size_t k = 0; k < shared.size(); ++k) {
        for (const std::size_t i : own)
          found[g][i] += responses[g](i, j) * covariance(j, k) * responses[g](i, k);
      }
      found[g].push_back(covariance(j, j));
    }
  }
  return found;
}

// The variance of one weighted measurement, from the residuals.
double residualVariance(const Problem& problem, const std::vector<Estimate>& estimates) {
  auto freedom = -static_cast<double>(problem.shared.size() + problem.own.size() * estimates.size());
  for (const Estimate& estimate : estimates) {
    const std::vector<double>& measured = problem.data.groups[estimate.group].measured;
    for (std::size_t i = 0; i < measured.size(); ++i)
      freedom += estimate.leftOut[i / problem.data.width()] || std::isnan(measured[i]) ? 0 : 1;
  }
  return freedom > 0 ? totalCost(estimates) / freedom : kAbsent;
}

}  // namespace

std::vector<std::vector<Uncertainty>> assess(Problem& problem, const std::vector<Estimate>& estimates) {
  Indices all = problem.own;
  all.insert(all.end(), problem.shared.begin(), problem.shared.end());
  std::vector<Matrix> normals(estimates.size());
  problem.forEach(estimates.size(), [&](Worker& worker, std::size_t g) {
    normals[g] = problem.normalEquations(worker, estimates[g], all, true);
  });
  Matrix total(all.size() + 1, all.size() + 1);
  for (const Matrix& normal : normals) total.add(normal);
  const auto coarse = variances(normals, problem.own.size(), kCoarseRidge);
  const auto fine = variances(normals, problem.own.size(), kFineRidge);
  const double noise = residualVariance(problem, estimates);

  std::vector<std::vector<Uncertainty>> found(estimates.size(), std::vector<Uncertainty>(all.size()));
  for (std::size_t g = 0; g < estimates.size(); ++g) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Unknown& unknown = problem.unknowns[all[i]];
      const double effect = i < problem.own.size() ? normals[g](i, i) : total(i, i);
      const double error = std::sqrt(noise * fine[g][i]);
      const bool vague =
          error > (unknown.range.max - unknown.range.min) / 2 ||
          (fine[g][i] * effect > kTangled && error > 4 * unknown.scaleAt(estimates[g].values[all[i]]));
      const bool steady = fine[g][i] > 0 && fine[g][i] < 2 * coarse[g][i];
      const bool undetermined = effect == 0 || !steady || vague;
      found[g][all[i]] = {undetermined ? kAbsent : error, undetermined, effect == 0};
    }
  }
  return found;
}

}  // namespace carom::fit
