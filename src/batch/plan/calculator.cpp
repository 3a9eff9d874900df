#include "batch/plan/calculator.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>

#include "base/math/trig.hpp"
#include "base/text/numbers.hpp"

namespace carom {
namespace {

double power(double base, double exponent) {
  if (exponent != std::trunc(exponent) || std::abs(exponent) > 1e9)
    return exponential(exponent * logarithm(base));
  double result = 1;
  for (auto left = static_cast<std::uint64_t>(std::abs(exponent)); left > 0; left /= 2, base *= base) {
    if (left % 2 == 1) result *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

template <bool kLeast>
double extreme(const double* numbers, int count) {
  double found = numbers[0];
  for (int i = 1; i < count; ++i) {
    if (std::isnan(numbers[i]) || (kLeast ? numbers[i] < found : numbers[i] > found)) found = numbers[i];
  }
  return found;
}

double otherSide(double side) { return std::sqrt((1 - side) * (1 + side)); }

constexpr std::pair<const char*, double (*)(double)> kOfOneNumber[] = {
    {"abs", [](double x) { return std::abs(x); }},
    {"floor", [](double x) { return std::floor(x); }},
    {"ceil", [](double x) { return std::ceil(x); }},
    {"round", [](double x) { return std::round(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"exp", exponential},
    {"log", logarithm},
    {"sin", [](double x) { return sinCosDeg(x).sin; }},
    {"cos", [](double x) { return sinCosDeg(x).cos; }},
    {"tan", [](double x) { return sinCosDeg(x).sin / sinCosDeg(x).cos; }},
    {"asin", [](double x) { return arcTan2Deg(x, otherSide(x)); }},
    {"acos", [](double x) { return arcTan2Deg(otherSide(x), x); }},
    {"atan", [](double x) { return arcTan2Deg(x, 1); }}};

constexpr std::pair<const char*, double (*)(double, double)> kOfTwoNumbers[] = {
    {"hypot", [](double x, double y) { return std::sqrt(x * x + y * y); }},
    {"atan2", arcTan2Deg},
    {"fill", [](double x, double otherwise) { return std::isnan(x) ? otherwise : x; }}};

void defineFunctions(mu::Parser& parser) {
  parser.ClearFun();
  parser.ClearConst();
  parser.EnableOptimizer(false);  // it would join a product and a sum, which some CPUs round only once
  parser.DefineOprtChars("@");
  parser.DefineOprt(std::string(kPowerSign), power, mu::prPOW, mu::oaRIGHT);
  parser.DefineFun("min", extreme<true>);
  parser.DefineFun("max", extreme<false>);
  for (const auto& [name, function] : kOfOneNumber) parser.DefineFun(name, function);
  for (const auto& [name, function] : kOfTwoNumbers) parser.DefineFun(name, function);
}

double* cellNamed(const char* name, void* cells) {
  return &static_cast<std::vector<double>*>(cells)->at(parseUnsigned(name + 1).value_or(0));
}

std::string problemOf(mu::EErrorCodes code) {
  switch (code) {
    case mu::ecUNEXPECTED_EOF:
      return "it ends too soon";
    case mu::ecMISSING_PARENS:
      return "a parenthesis is never closed";
    case mu::ecTOO_MANY_PARAMS:
      return "the function has too many arguments";
    case mu::ecTOO_FEW_PARAMS:
      return "the function has too few arguments";
    case mu::ecMISSING_ELSE_CLAUSE:
      return "a ? has no : after it";
    case mu::ecEXPRESSION_TOO_LONG:
      return "it is too long; give a part of it a name";
    default:
      return "this cannot stand here";
  }
}

}  // namespace

const std::vector<std::string>& functionNames() {
  static const std::vector<std::string> names = [] {
    mu::Parser parser;
    defineFunctions(parser);
    std::vector<std::string> all;
    for (const auto& function : parser.GetFunDef()) all.push_back(function.first);
    return all;
  }();
  return names;
}

std::optional<SyntaxFault> syntaxFaultOf(const std::string& expression) {
  mu::Parser parser;
  defineFunctions(parser);
  double any = 1;
  parser.SetVarFactory([](const char* /*name*/, void* cell) { return static_cast<double*>(cell); }, &any);
  try {
    parser.SetExpr(expression);
    parser.Eval();
  } catch (const mu::ParserError& error) {
    return SyntaxFault{error.GetPos() < 0 ? expression.size() : static_cast<std::size_t>(error.GetPos()),
                       problemOf(error.GetCode())};
  }
  if (parser.GetNumResults() == 1) return std::nullopt;
  return SyntaxFault{expression.find(','),
                     "a comma stands only between a function's arguments; write a decimal point"};
}

Calculator::Calculator(const Formulas& formulas) : parsers_(formulas.operands.size()) {
  for (const Operand& operand : formulas.operands)
    cells.push_back(operand.source == Operand::Source::Constant ? operand.values[0] : kAbsent);
  for (const std::vector<Formula>* some : {&formulas.early, &formulas.late}) {
    for (const Formula& formula : *some) {
      mu::Parser& parser = *(parsers_[formula.gives] = std::make_unique<mu::Parser>());
      defineFunctions(parser);
      parser.SetVarFactory(cellNamed, &cells);
      parser.SetExpr(formula.expression);
    }
  }
}

Calculator::~Calculator() = default;

void Calculator::workOut(const Formula& formula) {
  const bool empty =
      std::ranges::any_of(formula.needed, [this](std::size_t operand) { return std::isnan(cells[operand]); });
  const double value = empty ? kAbsent : parsers_[formula.gives]->Eval();
  cells[formula.gives] = std::isfinite(value) ? value + 0.0 : kAbsent;  // never -0
}

}  // namespace carom
