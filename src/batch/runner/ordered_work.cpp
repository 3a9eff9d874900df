#include "batch/runner/ordered_work.hpp"

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <future>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace carom {
namespace {

constexpr std::size_t kTasksAhead = 3;  // for each thread

struct Abandoned {};  // unwinds a task whose turn will never come

// The oldest task is always either running or being delivered, and waits for nothing. So work goes on
// however many threads really come.
class Queue {
 public:
  Queue(std::size_t threads, const std::function<Task()>& nextTask)
      : nextTask_(nextTask), finished_(threads * kTasksAhead) {}

  void work(std::size_t worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return closed_ || started_ - delivered_ < finished_.size(); });
      const Task task = closed_ ? Task() : nextTask_();
      if (!task) return;
      const std::uint64_t number = started_++;
      lock.unlock();
      Delivery delivery;
      bool failed = false;
      try {
        delivery = task(worker, [this, number] { awaitTurn(number); });
      } catch (...) {
        failed = true;
        delivery = [error = std::current_exception()] { std::rethrow_exception(error); };
      }
      lock.lock();
      closed_ |= failed;
      finished_[number % finished_.size()] = std::move(delivery);
      if (number == delivered_) deliverReady(lock);
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void awaitTurn(std::uint64_t number) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return error_ || delivered_ == number; });
    if (error_) throw Abandoned();
  }

  void deliverReady(std::unique_lock<std::mutex>& lock) {
    while (!error_) {
      std::optional<Delivery>& next = finished_[delivered_ % finished_.size()];
      if (!next) return;
      const Delivery delivery = std::move(*next);
      next.reset();
      lock.unlock();
      std::exception_ptr error;
      try {
        if (delivery) delivery();
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      error_ = error;
      closed_ |= error != nullptr;
      ++delivered_;
      changed_.notify_all();
    }
  }

  const std::function<Task()>& nextTask_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::optional<Delivery>> finished_;  // a ring, by task number
  std::uint64_t started_ = 0;
  std::uint64_t delivered_ = 0;
  bool closed_ = false;  // something failed, so no more tasks start
  std::exception_ptr error_;
};

}  // namespace

void runInOrder(std::size_t threads, const std::function<Task()>& nextTask) {
  Queue queue(threads, nextTask);
  {
    std::vector<std::future<void>> helpers;  // none outlives the call, so a caller may fork
    try {
      while (helpers.size() + 1 < threads)
        helpers.push_back(std::async(std::launch::async, &Queue::work, &queue, helpers.size() + 1));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that started do all the work
    }
    queue.work(0);
    for (std::future<void>& helper : helpers) helper.get();
  }
  queue.rethrow();
}

}  // namespace carom
