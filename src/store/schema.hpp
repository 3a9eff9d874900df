#pragma once

#include <string>

#include "store/sqlite.hpp"

namespace carom {

enum class IfMissing { Create, Refuse };

// Opens a carom database and brings it up to this program's version. A newer one, or any other kind of
// file, is refused and not touched. Throws InputError.
Connection openDatabase(const std::string& path, IfMissing ifMissing);

}  // namespace carom
