#include "compare/differences.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/lists.hpp"

namespace cldoctor::compare {
namespace {

// What OpenCL runtimes are known to ask of a processor, the most common demand first.
constexpr std::string_view kDemandedFeatures[] = {"SSE4.2", "AVX", "AVX2", "SSE4.1", "SSSE3", "FMA", "F16C", "AVX512F"};

std::set<std::string> words_of_findings(const Findings& findings) {
  std::set<std::string> found;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::note) continue;
    for (const std::string& word : words(lower(finding.summary + " " + join(finding.evidence, " ")))) {
      const std::string bare = word.substr(0, word.find('='));
      const std::size_t start = std::min(bare.find_first_not_of("(\"`"), bare.size());
      found.insert(bare.substr(start, bare.find_last_not_of(".,:;)\"`") + 1 - start));
    }
  }
  return found;
}

std::size_t rank_within_topic(const Difference& difference) {
  if (difference.topic == Topic::finding) {
    const auto severity = [](const auto& side) {
      return enum_named<Severity>(side.value_or("")).value_or(Severity::note);
    };
    return static_cast<std::size_t>(std::min(severity(difference.a), severity(difference.b)));
  }
  return std::find(std::begin(kDemandedFeatures), std::end(kDemandedFeatures), difference.subject) -
         std::begin(kDemandedFeatures);
}

}  // namespace

void sort_by_likelihood(Differences& differences, const Findings& findings) {
  const std::set<std::string> spoken_of = words_of_findings(findings);
  std::multimap<std::tuple<Topic, bool, std::size_t>, Difference> sorted;
  for (Difference& difference : differences) {
    const bool named = difference.topic != Topic::finding && spoken_of.contains(lower(difference.subject));
    const auto key = std::tuple(difference.topic, !named, rank_within_topic(difference));
    sorted.emplace(key, std::move(difference));
  }
  differences.clear();
  for (auto& entry : sorted) differences.push_back(std::move(entry.second));
}

Differences differences_between(const Result& a, const Result& b) {
  Findings findings = a.findings;
  append(findings, b.findings);
  std::map<std::string, std::string> summaries;
  for (const Finding& finding : findings) summaries.emplace(subject_of(finding), finding.summary);

  std::map<std::pair<Topic, std::string>, std::pair<std::optional<Fact>, std::optional<Fact>>> sides;
  for (const Fact& fact : facts_of(a)) sides[{fact.topic, fact.subject}].first = fact;
  for (const Fact& fact : facts_of(b)) sides[{fact.topic, fact.subject}].second = fact;
  const bool features_known =
      !a.snapshot.machine.processor.features.empty() && !b.snapshot.machine.processor.features.empty();

  Differences differences;
  for (const auto& [key, pair] : sides) {
    const Fact& either = pair.first ? *pair.first : *pair.second;
    if (pair.first && pair.second ? pair.first->value == pair.second->value : either.incidental) continue;
    if (either.topic == Topic::cpu_feature && !features_known) continue;
    const auto value = [](const std::optional<Fact>& fact) { return fact ? std::optional(fact->value) : std::nullopt; };
    differences.push_back({either.topic, either.subject, value(pair.first), value(pair.second),
                           either.topic == Topic::finding ? summaries[either.subject] : ""});
  }
  sort_by_likelihood(differences, findings);
  return differences;
}

}  // namespace cldoctor::compare
