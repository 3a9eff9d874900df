#pragma once
// ThreadSanitizer cannot see the hand-overs inside a packaged oneTBB, and reports each as a race. Suppressing
// those would hide every race in a worker. So its builds get this folder instead: the little that carom uses
// of oneTBB, on plain threads.

#include <thread>
#include <utility>
#include <vector>

namespace tbb {

class task_group {
 public:
  template <class Work>
  void run(Work work) {
    threads_.emplace_back(std::move(work));
  }

  template <class Work>
  void run_and_wait(Work work) {
    work();
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
  }

 private:
  std::vector<std::thread> threads_;
};

}  // namespace tbb
