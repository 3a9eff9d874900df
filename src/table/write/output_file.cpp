#include "table/write/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/error.hpp"
#include "base/system/path.hpp"
#include "base/text/gzip.hpp"
#include "base/text/text.hpp"
#include "table/write/temporary_files.hpp"

namespace carom {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr std::size_t kPieceBytes = 1 << 18;

// With its final slash.
std::string folderOf(const std::string& path) { return os::nameStart(path) == 0 ? "./" : os::folderOf(path); }

// Opening such a name again would lose the position and the append mode that the shell gave it.
std::optional<int> streamOf(const std::string& path) {
  return path == "-" ? os::kStdout : os::streamNamed(path);
}

// Calls `create` with names beside `target` until one is unused, and returns that.
std::string createTemporary(const std::string& target,
                            const std::function<void(const std::string&)>& create) {
  TemporaryFiles temporaries;
  const auto stamp = std::chrono::steady_clock::now().time_since_epoch().count() % 1'000'000'000;
  for (int attempt = 0;; ++attempt) {
    std::string name = fmt::format("{}.carom-{}-{}.tmp", folderOf(target), stamp, attempt);
    try {
      create(name);
      temporaries.remember(name);
      return name;
    } catch (const os::Failure& failure) {
      if (failure.code != std::errc::file_exists || attempt == 10'000) throw;
    }
  }
}

void throwIf(const std::error_code& error) {
  if (error) throw os::Failure(std::errc{error.default_error_condition().value()}, error.message());
}

std::error_code moveFile(const std::string& from, const std::string& to) {
  std::error_code error;
  std::filesystem::rename(os::pathOf(from), os::pathOf(to), error);
  return error;
}

// A file that exists, or a name in a folder that does.
struct Identity {
  os::Status status;
  std::string name;
  std::optional<int> stream;

  bool isSameAs(const Identity& other) const {
    if (stream && stream == other.stream) return true;
    return status.type != os::Status::Type::Device &&
           std::tie(status.identity, name) == std::tie(other.status.identity, other.name);
  }
};

Identity identify(const std::string& path, int standard) {
  try {
    const std::string target = os::followLinks(path);
    if (const auto stream = path == "-" ? standard : os::streamNamed(target))
      return {os::File::stream(*stream).status(), "", stream};
    if (const auto status = os::statusOf(path)) return {*status};
    if (const auto folder = os::statusOf(folderOf(target)))
      return {{.identity = folder->identity}, os::comparableName(target)};
    return {{}, target};
  } catch (const os::Failure&) {  // its opening will say why
    return {{}, path};
  }
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  if (isGzipName(path_)) packer_ = std::make_unique<Packer>();
  attempt([this] {
    const std::string target = os::followLinks(path_);
    if (const auto stream = streamOf(target)) return void(file_ = os::File::stream(*stream));
    const std::optional<os::Status> old = os::statusOf(path_);
    if (old && old->type != os::Status::Type::Regular) return void(file_ = {path_, os::File::Use::Write});
    if (old) os::requireWritable(path_);
    target_ = target;
    file_ = os::unnamedFileIn(folderOf(target_));
    if (!file_)
      temporary_ = createTemporary(target_, [this](const auto& name) {
        file_ = {name, os::File::Use::Create};
      });
    if (old) os::copyRights(path_, file_);
  });
}

OutputFile::OutputFile(Scratch /*scratch*/) : path_("a temporary file") {
  attempt([this] { file_ = os::File::scratch(); });
}

OutputFile::~OutputFile() {
  file_ = {};
  for (const std::string* name : {&temporary_, &old_}) {
    if (name->empty()) continue;
    TemporaryFiles temporaries;
    os::removeFile(*name);
    temporaries.forget(*name);
  }
}

void OutputFile::write(std::string_view bytes) {
  // Large, aligned pieces cost the system a third less, since it can keep each in one run of pages.
  while (isSeekable()) {
    const std::size_t room = kPieceBytes - (position_ + buffer_.size()) % kPieceBytes;
    const std::string_view piece = bytes.substr(0, room);
    piece.size() == kPieceBytes ? writeThrough(piece) : void(buffer_ += piece);
    if (piece.size() < room) return;
    flush();
    bytes.remove_prefix(room);
  }
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) return writeThrough(bytes);
  buffer_ += bytes;
}

void OutputFile::flush() {
  writeThrough(buffer_);
  buffer_.clear();
}

void OutputFile::writeAt(std::uint64_t offset, std::string_view bytes) {
  if (offset != position_ + buffer_.size()) {
    flush();
    attempt([&] { file_.seek(offset); });
    position_ = offset;
  }
  allocates_ = true;  // not for text, which a file system would then no longer compress
  write(bytes);
}

std::string OutputFile::readAt(std::uint64_t offset, std::size_t size) {
  flush();
  std::string bytes(size, '\0');
  attempt([&] {
    file_.seek(offset);
    if (file_.read(bytes.data(), size) != size) throw os::Failure(std::errc::io_error);
    file_.seek(position_);
  });
  return bytes;
}

void OutputFile::writeThrough(std::string_view bytes) { packer_ ? send(packer_->pack(bytes)) : send(bytes); }

void OutputFile::send(std::string_view bytes) {
  if (allocates_ && bytes.size() == kPieceBytes) os::reserve(file_, position_, kPieceBytes);
  position_ += bytes.size();
  if (!bytes.empty()) attempt([&] { file_.write(bytes); });
}

// Everything that a full disk can fail.
void OutputFile::seal() {
  if (packer_) send(packer_->pack("", true));
  attempt([this] {
    if (!isStream()) file_.sync();
    if (!isStream() && temporary_.empty())
      temporary_ = createTemporary(target_, [this](const auto& name) { os::nameFile(file_, name); });
    file_.close();
  });
}

void OutputFile::commit() {
  OutputFile* const self = this;
  commitAll({&self, 1});
}

void OutputFile::commitAll(std::span<OutputFile* const> files) {
  for (OutputFile* file : files) file->flush();
  for (OutputFile* file : files) file->seal();
  std::vector<OutputFile*> regular;
  std::ranges::copy_if(files, std::back_inserter(regular), [](auto* file) { return !file->isStream(); });
  for (OutputFile* file : regular) {
    if (file != regular.back()) file->attempt([file] { file->keepOld(); });
  }
  {
    TemporaryFiles temporaries;
    for (std::size_t done = 0; done < regular.size(); ++done) {
      try {
        regular[done]->attempt([&] { regular[done]->replace(temporaries); });
      } catch (const InputError&) {
        while (done-- > 0) regular[done]->restore(temporaries);
        throw;
      }
    }
  }
  for (OutputFile* file : regular) os::syncFolder(folderOf(file->target_));
}

// Gives the old file a second name, to come back from if a later output fails.
void OutputFile::keepOld() {
  const std::optional<os::Status> old = os::statusOf(target_);
  if (!old || old->type != os::Status::Type::Regular) return;
  old_ = createTemporary(target_, [this](const std::string& name) {
    std::error_code error;
    std::filesystem::create_hard_link(os::pathOf(target_), os::pathOf(name), error);
    // Where there are no hard links, it is moved aside at the last moment.
    movesOld_ = static_cast<bool>(error);
    if (movesOld_) os::File(name, os::File::Use::Create).close();
  });
}

void OutputFile::replace(TemporaryFiles& temporaries) {
  if (movesOld_) throwIf(moveFile(target_, old_));
  const std::error_code error = moveFile(temporary_, target_);
  if (error && movesOld_) restore(temporaries);
  throwIf(error);
  temporaries.forget(std::exchange(temporary_, ""));
}

// If even this fails, the old file is left under its temporary name.
void OutputFile::restore(TemporaryFiles& temporaries) {
  old_.empty() ? os::removeFile(target_) : void(moveFile(old_, target_));
  temporaries.forget(std::exchange(old_, ""));
}

void OutputFile::attempt(const std::function<void()>& work) const {
  try {
    work();
  } catch (const os::Failure& failure) {
    if (failure.code == std::errc::broken_pipe) throw ClosedPipe();
    failAt(
        path_ == "-" ? "stdout" : path_, 0,
        fmt::format("cannot write it: {}{}", failure.what(),
                    failure.code == std::errc::no_such_file_or_directory ? " (its folder must exist)" : ""));
  }
}

void writeFile(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void checkDistinct(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs) {
  std::vector<Identity> earlier;
  for (const NamedPath& output : outputs) {
    const Identity identity = identify(output.path, os::kStdout);
    const std::string label = output.path == "-" ? "stdout" : output.path;
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      if (!identity.isSameAs(earlier[i])) continue;
      failAt(label, 0,
             fmt::format("{} and {} would both write to the same file; give each its own", outputs[i].role,
                         output.role));
    }
    earlier.push_back(identity);
    if (identity.status.type != os::Status::Type::Regular) continue;
    for (const NamedPath& input : inputs) {
      if (!identity.isSameAs(identify(input.path, os::kStdin))) continue;
      failAt(label, 0,
             fmt::format("{} would overwrite {}, which is an input; name another file", output.role,
                         input.role));
    }
  }
}

}  // namespace carom
