#include "model/kind.hpp"

namespace carom {

void Model::simulate(Runs& runs) {
  for (std::size_t i = 0; i < runs.outcomes.size(); ++i) {
    if (!runs.load(i)) continue;
    try {
      run(runs.outcomes[i], runs.recorder());
    } catch (const BadValue& reason) {
      runs.reject(i, reason);
    }
  }
}

}  // namespace carom
