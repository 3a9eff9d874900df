#pragma once
// zlib, for files of any size.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace carom {

inline constexpr std::string_view kGzipSignature = "\x1F\x8B";

bool isGzipName(std::string_view path);  // it ends in .gz, in any case

// Gives the same bytes however its input is cut into pieces.
class Packer {
 public:
  Packer();
  ~Packer();

  std::string pack(std::string_view bytes, bool last = false);

 private:
  std::unique_ptr<z_stream_s> stream_;
  std::string waiting_;
};

// Reads one gzip member after another, as gunzip does.
class Unpacker {
 public:
  Unpacker();
  ~Unpacker();

  // Takes bytes from `packed`, and returns how many it gave. Throws InputError if they are damaged.
  std::size_t unpack(std::string_view& packed, char* out, std::size_t room, std::string_view label);
  bool mayEnd() const { return mayEnd_; }

 private:
  std::unique_ptr<z_stream_s> stream_;
  bool mayEnd_ = false;
};

}  // namespace carom
