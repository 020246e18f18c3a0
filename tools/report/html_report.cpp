#include "tools/report/html_report.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "tools/report/escaping.h"
#include "tools/report/text_report.h"

namespace modcheck {

namespace {

constexpr char kStyle[] = {
#embed "tools/report/report.css"
    , 0};

std::string class_of(char mark) {
  for (const Kind kind : all_of<Kind>()) {
    if (mark == Plane::mark(kind)) return std::string(name(kind));
  }
  return mark == Plane::kRight ? "right" : "outside";
}

/// `a` grows to the right and `b` upward. Equal neighbours in a row are one rectangle.
std::string map_of(const Plane& plane) {
  if (plane.a.empty() || plane.b.empty()) return {};
  std::string cells;
  std::set<std::string> classes;
  for (size_t y = 0; y < std::min(plane.rows.size(), plane.b.size()); ++y) {
    const std::string row = plane.rows[y].substr(0, plane.a.size());
    for (size_t x = 0; x < row.size();) {
      const size_t end = std::min(row.find_first_not_of(row[x], x), row.size());
      const std::string& kind = *classes.insert(class_of(row[x])).first;
      cells += fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{}" height="1">)", kind, x,
                           plane.b.size() - 1 - y, end - x);
      cells += fmt::format(
          "<title>{}: a = {}{}, b = {}</title></rect>", kind, as_markup(plane.a[x]),
          end > x + 1 ? " to " + as_markup(plane.a[end - 1]) : "", as_markup(plane.b[y]));
      x = end;
    }
  }
  std::string legend;
  for (const std::string& kind : classes)
    legend += fmt::format(R"(<span><i class="{0}"></i>{0}</span> )", kind);
  return fmt::format(
      R"(<figure><svg viewBox="0 0 {} {}" preserveAspectRatio="none" role="img" aria-label="The plane of a and b">{}</svg>
<figcaption>{}<br>a, rightward: {} to {}<br>b, upward: {} to {}<br>Both scales are logarithmic.</figcaption></figure>)",
      plane.a.size(), plane.b.size(), cells, legend, as_markup(plane.a.front()),
      as_markup(plane.a.back()), as_markup(plane.b.front()), as_markup(plane.b.back()));
}

std::string matrix_of(const std::vector<Result>& results) {
  const Matrix matrix(results);
  std::string html = "<table>\n<tr><th>Target</th>";
  for (const std::string& type : matrix.columns)
    html += fmt::format("<th>{}</th>", as_markup(type));
  for (const auto& [label, cells] : matrix.rows) {
    html += fmt::format("</tr>\n<tr><th>{}</th>", as_markup(label));
    for (const std::string& type : matrix.columns) {
      const auto cell = cells.find(type);
      html += cell == cells.end() ? "<td></td>"
                                  : fmt::format(R"(<td class="{}"><a href="#r{}">{}</a></td>)",
                                                name(results[cell->second].verdict), cell->second,
                                                verdict_of(results[cell->second]));
    }
  }
  return html + "</tr>\n</table>\n";
}

}  // namespace

std::string html_report(const std::vector<Result>& results) {
  std::string failures;
  std::string others;
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    (result.passes() ? others : failures) += fmt::format(
        "<section id=\"r{}\" class=\"{}\"><pre>{}</pre>{}</section>\n", i, name(result.verdict),
        as_markup(details_of(result)), result.plane ? map_of(*result.plane) : "");
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>modcheck: {0}</title>
<style>{1}</style>
<h1>modcheck <small>{0}</small></h1>
{2}{3}{4}</html>
)",
                     summary_of(results), kStyle, matrix_of(results), failures, others);
}

}  // namespace modcheck
