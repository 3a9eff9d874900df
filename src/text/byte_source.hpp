#pragma once

#include <cstddef>
#include <string>

namespace carom {

// A file, a pipe or stdin ("-"), open for reading. Every failure throws InputError.
class ByteSource {
 public:
  explicit ByteSource(const std::string& path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  const std::string& label() const { return label_; }
  std::size_t knownSize() const { return knownSize_; }  // 0 unless it is a regular file

  // Appends `count` bytes, or fewer and returns false at the end.
  bool append(std::string& bytes, std::size_t count);

 private:
  [[noreturn]] void fail(int error) const;

  std::string label_;
  int descriptor_ = -1;
  std::size_t knownSize_ = 0;
};

}  // namespace carom
