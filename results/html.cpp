// The data is in compressed parts, which page/data.js unpacks as it needs them. Base64 cannot end
// a script element, and the script makes only text nodes of what it unpacks, so no name or message
// is ever read as markup.
#include "results/html.h"

#include "page/embedded.h"
#include "results/page/details.h"
#include "results/page/index.h"

namespace litmus::results {

struct HtmlPage::Parts {
  page::Index index;
  page::Details details;
};

HtmlPage::HtmlPage(Heading heading, PageTools tools) {
  page::Details details(heading, std::move(tools));
  parts_ = std::make_unique<Parts>(Parts{page::Index(std::move(heading)), std::move(details)});
}

HtmlPage::~HtmlPage() = default;

void HtmlPage::add(const TestResult& result) {
  parts_->index.add(result);
  parts_->details.add(result);
}

std::string HtmlPage::finish() {
  return embedded_page + parts_->index.finish() + parts_->details.finish();
}

}  // namespace litmus::results
