#pragma once
// See task_group.h.

namespace tbb {

struct task_arena {
  explicit task_arena(int) {}

  template <class Work>
  void execute(Work work) {
    work();
  }
};

namespace this_task_arena {
inline int max_concurrency() { return 4; }  // enough for races to show on a machine of any size
}  // namespace this_task_arena

}  // namespace tbb
