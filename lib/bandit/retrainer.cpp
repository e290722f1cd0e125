#include "bandit/retrainer.hpp"

#include "data/streams/order.hpp"

namespace beliefbench::bandit {

Deck::Deck(std::size_t first, std::size_t end, const Rng& rng)
    : cards_(data::row_range(first, end)), rng_(rng) {}

std::uint32_t Deck::deal() {
  if (dealt_ == cards_.size()) dealt_ = 0;
  std::swap(cards_[dealt_], cards_[dealt_ + rng_.below(cards_.size() - dealt_)]);
  return cards_[dealt_++];
}

void Minibatch::add(const History& history, Deck& deck, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    const std::uint32_t pull = deck.deal();
    rows.push_back(history.rows[pull]);
    arms.push_back(history.arms[pull]);
    rewards.push_back(history.rewards[pull]);
  }
}

}  // namespace beliefbench::bandit
