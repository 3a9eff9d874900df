#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>
#include <utility>

namespace carom {

// The bytes of a file that a scenario names, read once and shared by every thread.
class InputFile {
 public:
  InputFile(std::string label, std::string bytes) : label_(std::move(label)), bytes_(std::move(bytes)) {}

  const std::string& label() const { return label_; }  // its name in messages
  const std::string& bytes() const { return bytes_; }  // as stored, in any encoding

  // The result of `parse`, which runs only on the first call for each type T.
  template <class T>
  std::shared_ptr<const T> parsed(T (*parse)(const InputFile&)) const {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const void>& value = parsed_[typeid(T)];
    if (!value) value = std::make_shared<const T>(parse(*this));
    return std::static_pointer_cast<const T>(value);
  }

 private:
  std::string label_;
  std::string bytes_;
  mutable std::mutex mutex_;
  mutable std::map<std::type_index, std::shared_ptr<const void>> parsed_;
};

}  // namespace carom
