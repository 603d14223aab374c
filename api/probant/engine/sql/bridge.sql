{{ Pairing(book, earlier, bind, now.selected, before.at(earlier).selected).bridge(are_few=are_few) }}
