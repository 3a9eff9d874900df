#include "batch/scenario/writer.hpp"

#include <utility>

#include "batch/scenario/paths.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

class Writer final : public Walk {
 public:
  Writer(const std::set<std::string>& cleared, const FileNamer& nameFile)
      : cleared_(cleared), nameFile_(nameFile) {}

  bool walksIdleKeys() const override { return false; }

  Value writeObject(const Declare& declare) {
    Value outer = std::exchange(object_, objectValue());
    declare(*this);
    return std::exchange(object_, std::move(outer));
  }

  Value write(const Field& field) {
    const Step step(*this, field.key);
    return std::visit([this](const auto& target) { return this->valueOf(target); }, field.target);
  }

 protected:
  bool visit(const Field& field) override {
    Value value = write(field);
    if (value.type != Value::Type::Null) addMember(object_, field.key, std::move(value));
    return false;
  }

 private:
  static Value valueOf(const double* number) { return numberValue(*number); }
  static Value valueOf(const int* number) { return numberValue(*number); }
  static Value valueOf(const Field::Count& count) { return wholeValue(*count.value); }
  static Value valueOf(const Field::Written&) { return {}; }
  static Value valueOf(const bool* flag) { return flagValue(*flag); }
  static Value valueOf(const AimedNumber* number) { return valueOf(&number->value); }
  static Value valueOf(const std::string* text) { return text->empty() ? Value() : textValue(*text); }
  static Value valueOf(const Field::Numbers& list) { return listOf(*list.values); }
  static Value valueOf(const Field::Points& list) {
    Value points = listOf(*list.values);
    for (Value& point : points.items) point.items.resize(list.parts());
    return points;
  }
  static Value valueOf(const Field::Curve& list) { return listOf(*list.values); }
  static Value valueOf(const Field::Names& list) { return listOf(*list.values); }
  Value valueOf(const FileName* file) const { return file->content ? textValue(nameFile_(*file)) : Value(); }

  static Value valueOf(const Field::Word& word) {
    const auto index = static_cast<std::size_t>(*word.index);
    return index < word.words.size() ? textValue(word.words[index]) : Value();
  }

  template <glm::length_t N>
  static Value valueOf(const glm::vec<N, double>* vector) {
    Value list = listValue();
    for (int i = 0; i < N; ++i) list.items.push_back(numberValue((*vector)[i]));
    return list;
  }

  template <class T>
  static Value valueOf(const std::optional<T>* optional) {
    return *optional ? valueOf(&**optional) : Value();
  }

  template <class T>
  static Value listOf(const std::vector<T>& items) {
    Value list = items.empty() ? Value() : listValue();
    for (const T& item : items) list.items.push_back(valueOf(&item));
    return list;
  }

  Value valueOf(const Field::Group& group) {
    if (group.present && !*group.present) return cleared_.contains(path()) ? flagValue(false) : Value();
    Value object = writeObject(group.declare);
    return object.items.empty() && !group.present ? Value() : std::move(object);
  }

  Value valueOf(const Field::List& list) {
    Value items = list.size() == 0 && !cleared_.contains(path()) ? Value()
                  : list.name                                    ? objectValue()
                                                                 : listValue();
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Step step(*this, list.keyOf(i));
      items.items.push_back(writeObject([&](Fields& fields) { list.declareItem(fields, i); }));
      if (list.name) items.items.back().key = list.name(i);
    }
    return items;
  }

  const std::set<std::string>& cleared_;
  const FileNamer& nameFile_;
  Value object_;
};

}  // namespace

std::string absoluteFileName(const FileName& file) { return absolutePath(file.content->label()); }

Value writeSetup(Setup& setup, const FileNamer& nameFile) {
  return Writer(setup.cleared, nameFile).writeObject(setup.declarations());
}

Value writeField(const Field& field) { return Writer({}, absoluteFileName).write(field); }

}  // namespace carom
