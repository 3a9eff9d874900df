#include "tables/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <optional>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "tables/temporary_files.hpp"
#include "text/numbers.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr int kFirstFreeDescriptor = 3;

// With its final slash.
std::string folderOf(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == path.npos ? "./" : path.substr(0, slash + 1);
}

// Opening such a name again would lose the position and the append mode that the shell gave it.
std::optional<int> descriptorNamed(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    const auto number = path.starts_with(folder) ? parseUnsigned(path.substr(folder.size())) : std::nullopt;
    if (number && *number <= INT_MAX) return static_cast<int>(*number);
  }
  return {};
}

// Where a chain of links ends, whether or not a file is there yet. A loop is left for stat() to report.
std::string followLinks(std::string path) {
  for (int i = 0; i < 40 && !descriptorNamed(path); ++i) {
    std::string link(PATH_MAX, '\0');
    const ssize_t size = ::readlink(path.c_str(), link.data(), link.size());
    if (size <= 0) break;
    link.resize(size);
    path = link.front() == '/' ? link : folderOf(path).append(link);
  }
  return path;
}

// If the program was started with stdout or stderr closed, a file must not take its place.
int aboveStandardStreams(int descriptor) {
  if (descriptor < 0 || descriptor >= kFirstFreeDescriptor) return descriptor;
  const int moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, kFirstFreeDescriptor);
  ::close(descriptor);
  return moved;
}

// Calls `create` with unused names beside `target`. Returns the one that it made, or nothing, with errno set.
template <class Create>
std::string createTemporary(const std::string& target, Create create) {
  TemporaryFiles temporaries;
  for (int attempt = 0; attempt < 10'000; ++attempt) {
    std::string name = fmt::format("{}.carom-{}-{}.tmp", folderOf(target), ::getpid(), attempt);
    if (create(name.c_str())) {
      temporaries.remember(name);
      return name;
    }
    if (errno != EEXIST) break;
  }
  return "";
}

// A file that exists, or a name in a folder that does.
struct Identity {
  dev_t device = 0;
  ino_t inode = 0;
  std::string name;
  mode_t mode = S_IFREG;
  std::optional<int> descriptor;

  bool isSameAs(const Identity& other) const {
    if (descriptor && descriptor == other.descriptor) return true;
    return !S_ISCHR(mode) && std::tie(device, inode, name) == std::tie(other.device, other.inode, other.name);
  }
};

Identity identify(const std::string& path) {
  const std::string target = followLinks(path);
  const auto descriptor = descriptorNamed(target);
  struct stat status {};
  if ((descriptor ? ::fstat(*descriptor, &status) : ::stat(path.c_str(), &status)) == 0)
    return {status.st_dev, status.st_ino, "", status.st_mode, descriptor};
  if (::stat(folderOf(target).c_str(), &status) != 0) return {0, 0, target};
  return {status.st_dev, status.st_ino, target.substr(target.rfind('/') + 1)};
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  const std::string target = followLinks(path_);
  struct stat old {};
  if (const auto shared = descriptorNamed(target)) {
    descriptor_ = ::fcntl(*shared, F_DUPFD_CLOEXEC, kFirstFreeDescriptor);
  } else if (::stat(path_.c_str(), &old) != 0) {
    if (errno != ENOENT) fail(errno);
    openBeside(target);
  } else if (S_ISREG(old.st_mode)) {
    if (::access(path_.c_str(), W_OK) != 0) fail(errno);
    openBeside(target);
    // Not every user or file system allows these, and the content matters more.
    std::ignore = ::fchown(descriptor_, old.st_uid, old.st_gid);
    std::ignore = ::fchmod(descriptor_, old.st_mode & 0777);
  } else {
    descriptor_ = aboveStandardStreams(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  TemporaryFiles temporaries;
  ::unlink(temporary_.c_str());
  temporaries.forget(temporary_);
}

void OutputFile::openBeside(const std::string& target) {
  target_ = target;
#ifdef O_TMPFILE
  // A file with no name leaves nothing behind even after SIGKILL. It is given one through /proc.
  if (::access("/proc/self/fd", X_OK) == 0)
    descriptor_ = ::open(folderOf(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
  if (descriptor_ < 0) {
    temporary_ = createTemporary(target_, [this](const char* name) {
      descriptor_ = ::open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
      return descriptor_ >= 0;
    });
  }
  descriptor_ = aboveStandardStreams(descriptor_);
  if (descriptor_ < 0) fail(errno);
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) return writeThrough(bytes);
  buffer_ += bytes;
}

void OutputFile::flush() {
  writeThrough(buffer_);
  buffer_.clear();
}

void OutputFile::writeThrough(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written > 0) {
      bytes.remove_prefix(written);
    } else if (written == 0) {
      fail(ENOSPC);
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

// Everything that a full disk can fail. Some file systems report it only at the close.
void OutputFile::seal() {
  if (!target_.empty() && temporary_.empty()) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    temporary_ = createTemporary(target_, [&self](const char* name) {
      return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    if (temporary_.empty()) fail(errno);
  }
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail(errno);
}

void OutputFile::commit() {
  OutputFile* const self = this;
  commitAll({&self, 1});
}

void OutputFile::commitAll(std::span<OutputFile* const> files) {
  for (OutputFile* file : files) file->flush();
  for (OutputFile* file : files) file->seal();
  TemporaryFiles temporaries;
  for (OutputFile* file : files) {
    if (file->isStream()) continue;
    if (::rename(file->temporary_.c_str(), file->target_.c_str()) != 0) file->fail(errno);
    temporaries.forget(std::exchange(file->temporary_, ""));
  }
}

void OutputFile::fail(int error) const {
  const std::string reason = std::generic_category().message(error);
  failAt(path_ == "-" ? "stdout" : path_, 0,
         "cannot write it: " + reason + (error == ENOENT ? " (its folder must exist)" : ""));
}

void writeFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void checkDistinct(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs) {
  std::vector<Identity> earlier;
  for (const NamedPath& output : outputs) {
    const Identity identity = identify(output.path);
    const std::string label = output.path == "-" ? "stdout" : output.path;
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      if (!identity.isSameAs(earlier[i])) continue;
      failAt(label, 0,
             fmt::format("{} and {} would both write to the same file; give each its own", outputs[i].role,
                         output.role));
    }
    earlier.push_back(identity);
    if (!S_ISREG(identity.mode)) continue;
    for (const NamedPath& input : inputs) {
      if (!identity.isSameAs(identify(input.path == "-" ? "/dev/fd/0" : input.path))) continue;
      failAt(label, 0,
             fmt::format("{} would overwrite {}, which is an input; name another file", output.role,
                         input.role));
    }
  }
}

}  // namespace carom
