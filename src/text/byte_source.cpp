#include "text/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "support/error.hpp"
#include "text/text.hpp"

namespace carom {

ByteSource::ByteSource(const std::string& path) : label_(path == "-" ? "stdin" : path) {
  if (path.empty()) throw InputError("the name of an input file is empty");
  descriptor_ = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (descriptor_ < 0) fail(errno);
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) knownSize_ = status.st_size;
}

ByteSource::~ByteSource() { ::close(descriptor_); }

bool ByteSource::append(std::string& bytes, std::size_t count) {
  std::size_t size = bytes.size();
  bytes.resize(size + count);
  while (size < bytes.size()) {
    const ssize_t got = ::read(descriptor_, &bytes[size], bytes.size() - size);
    if (got > 0) {
      size += got;
    } else if (got == 0) {
      bytes.resize(size);
      return false;
    } else if (errno == EAGAIN) {
      pollfd readable{descriptor_, POLLIN, 0};
      ::poll(&readable, 1, -1);
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
  return true;
}

void ByteSource::fail(int error) const {
  if (error == EISDIR) failAt(label_, 0, "cannot read it: it is a folder (directory), not a file");
  failAt(label_, 0, "cannot read it: " + std::generic_category().message(error));
}

}  // namespace carom
