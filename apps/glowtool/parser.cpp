#include "parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"
#include "help.h"

namespace glow::app {
namespace {

std::vector<HelpGroup> help_groups(const CLI::App& app) {
  std::vector<HelpGroup> groups;
  for (const std::string& title : app.get_groups()) {
    if (title.empty()) continue;
    HelpGroup& group = groups.emplace_back(title);
    for (const CLI::Option* option :
         app.get_options([&](const CLI::Option* o) { return o->get_group() == title; })) {
      group.options.push_back({option->get_snames().empty() ? "" : option->get_snames()[0],
                               option->get_lnames()[0], option->get_option_text(),
                               option->get_description()});
    }
  }
  return groups;
}

/// Of the options that have names.
std::vector<std::pair<const CLI::Option*, std::string>> values_in_order(const CLI::App& app) {
  std::vector<std::pair<const CLI::Option*, std::string>> values;
  std::map<const CLI::Option*, size_t> taken;
  for (const CLI::Option* option : app.parse_order()) {
    if (option->nonpositional()) values.emplace_back(option, option->results().at(taken[option]++));
  }
  return values;
}

[[noreturn]] void fail_unexpected(const CLI::App& app, const std::string& word) {
  if (!word.starts_with('-') || word.size() == 1) fail_usage("'{}' is one name too many; see --help", word);
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const std::string name = word.substr(0, word.find('='));
  const std::string advice = did_you_mean(name, names, "");
  fail_usage("there is no option {}{}", name, advice.empty() ? "; see --help" : advice);
}

}  // namespace

Parser::Parser(const std::string& heading) : app_(std::make_unique<CLI::App>(heading)) {
  app_->allow_extras();
  app_->set_help_flag();
}

Parser::~Parser() = default;

void Parser::positional(const std::string& name, std::string& target) {
  app_->add_option_function<std::string>(name,
                                         [&target, name](const std::string& value) {
                                           // An empty shell variable must not turn into another kind of job.
                                           if (value.empty()) fail_usage("the name of {} is empty", name);
                                           target = value;
                                         })
      ->group("");
}

void Parser::flag(const std::string& names, std::string_view help, bool& target) {
  flag(names, help, [&target](const std::string& value) { target = parse_choice(value, "false|true") == 1; });
}

void Parser::flag(const std::string& names, std::string_view help, const Handler& handler, Times times) {
  CLI::Option* option = app_->add_flag(names, std::string(help))->group(group_);
  const auto take = [handler, name = option->get_name()](const std::string& value) {
    with_context(name, [&] { handler(value); });
  };
  if (times == Times::in_order) {
    in_order_[option] = take;
  } else {
    option->each(take);
  }
}

void Parser::option(const std::string& names, std::string_view placeholder, std::string_view help,
                    const Handler& handler, Times times) {
  const auto take = [handler, name = names.substr(names.find("--"))](const std::string& value) {
    if (value.empty()) fail_usage("{}: its value is empty", name);
    with_context(name, [&] { handler(value); });
  };
  const auto take_all = [=](const CLI::results_t& values) {
    if (times != Times::in_order) std::ranges::for_each(values, take);
    return true;
  };
  // The last wins, so that a wrapper script's defaults can be overridden.
  const CLI::Option* option =
      app_->add_option(names, CLI::callback_t(take_all), std::string(help))
          ->group(group_)
          ->option_text(std::string(placeholder))
          ->multi_option_policy(times == Times::once ? CLI::MultiOptionPolicy::TakeLast
                                                     : CLI::MultiOptionPolicy::TakeAll);
  if (times == Times::in_order) in_order_[option] = take;
}

void Parser::option(const std::string& names, std::string_view placeholder, std::string_view help,
                    std::string& target) {
  option(names, placeholder, help, [&target](const std::string& value) { target = value; });
}

void Parser::threads_option(int& target) {
  option("--threads", "N",
         "One budget for reading, kernels and writing. Default: the cores that this process may use.",
         [&target](const std::string& value) { target = parse_integer(value, 1, 1024); });
}

void Parser::quiet_option(Console& console) {
  flag("-q,--quiet", "Print only errors and warnings.", console.quiet);
}

void Parser::json_option(std::string_view help, Reports& reports) {
  reports_ = &reports;
  app_->add_option("--json", CLI::callback_t(),
                   fmt::format("{} Without FILE, or with -, to standard output.", help))
      ->group(group_)
      ->option_text("[FILE]")
      ->expected(0, 1);
}

bool Parser::parse(const Words& words, Console& console) {
  std::optional<std::string> help;
  bool version = false;
  flag("-h,--help",
       "Print a screen of help; --help=all has every option, and --help=WORD those that mention it.",
       [&](Text request) { help = request; });
  flag("--version", "Print the version.", version);
  // Even if another option is wrong, so that the report can say so.
  const auto take_json_path = [&] {
    const CLI::Option* json = reports_ ? app_->get_option("--json") : nullptr;
    if (json && json->count() > 0)
      reports_->json_path = json->results().back().empty() ? "-" : json->results().back();
  };
  try {
    app_->parse(Words(words.rbegin(), words.rend()));
    for (const auto& [option, value] : values_in_order(*app_)) {
      if (in_order_.contains(option)) in_order_.at(option)(value);
    }
  } catch (const CLI::ParseError& error) {
    take_json_path();
    fail_usage("{}; see --help", error.what());
  } catch (const Error&) {
    take_json_path();
    throw;
  }
  take_json_path();
  if (help) console.result(help_page(app_->get_description(), help_groups(*app_), *help));
  if (version) console.result("glowtool " GLOW_VERSION "\n");
  if (help || version) return false;
  for (bool are_names = false; const std::string& word : app_->remaining()) {
    if (word == "--") {
      are_names = true;
    } else if (further_names_ && !word.empty() && (are_names || !word.starts_with('-'))) {
      further_names_->push_back(word);
    } else {
      fail_unexpected(*app_, word);
    }
  }
  return true;
}

Words Parser::given() const {
  Words words;
  for (const auto& [option, value] : values_in_order(*app_)) {
    const bool is_bare_flag = option->get_expected_max() == 0 && value == "true";
    words.push_back(fmt::format("--{}{}", option->get_lnames()[0], is_bare_flag ? "" : "=" + value));
  }
  return words;
}

void settle_json_and_input(std::string& json, std::string& input) {
  if (input.empty() && !json.empty()) input = std::exchange(json, "-");
}

}  // namespace glow::app
