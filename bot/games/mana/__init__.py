"""Magic's mana: costs and their payment, what lands do, and the probability of paying a cost by a turn."""
