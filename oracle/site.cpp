#include "oracle/site.h"

#include <algorithm>

namespace modcheck {

std::string Location::text() const {
  std::string result = file;
  if (line > 0) result += ":" + std::to_string(line);
  if (line > 0 && column > 0) result += ":" + std::to_string(column);
  return result;
}

SiteId SiteTable::add(Site site) {
  const auto found = std::ranges::find(sites, site);
  if (found != sites.end()) return found - sites.begin() + 1;
  sites.push_back(std::move(site));
  return last();
}

}  // namespace modcheck
