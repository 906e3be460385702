"""What is food, drink or clothing, and what is for sale, from every way that worlds write it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from moollm_nb.world.dialects import actions, prototypes, values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

USUAL_CURRENCY = "gold"


@dataclass(frozen=True)
class Kind:
    """Food, drink or clothing: the verb for it, and the words that mark a thing as one."""

    verb: str
    flag: str  # A field that says yes or no, and settles it.
    types: frozenset[str]
    nouns: frozenset[str]  # What such a thing is called, for one that has no `type`.

    def includes(self, thing: Thing) -> bool:
        said = thing.fields.get(self.flag)
        if isinstance(thing, Character) or values.is_yes_or_no(said):
            return values.yes(said) and not isinstance(thing, Character)
        if self.types & {*thing.types, *map(values.fold, thing.tags)}:
            return True
        if thing.types or not thing.portable or thing.fields.keys() & {"contents", "contains"}:
            return False
        is_described = thing.is_inline or thing.is_stack or thing.sheet.document.data is not None
        is_offered = any(each.verb == self.verb for each in actions.actions_of(thing.sheet))
        return is_offered or (is_described and not self.nouns.isdisjoint(_nouns_of(thing.name)))


def _kind(verb: str, flag: str, types: str, nouns: str) -> Kind:
    return Kind(verb, flag, frozenset([flag, *types.split()]), frozenset(nouns.split()))


FOOD = _kind(
    "eat",
    "edible",
    "food snack meal fruit",
    "apple bacon banana bean berries biscuit bread breakfast bun burger cake candy carrot "
    "cheese chicken chocolate cookie crumpet egg fruit grape ham herring honey jam lemon loaf meat "
    "muffin olive orange pancake pear pickle pie pizza porridge ration salad salami sandwich "
    "casserole sardine sausage scone soup steak stew toast waffle",
)
DRINK = _kind(
    "drink",
    "drinkable",
    "drink beverage potion",
    "ale beer brandy cider cocoa coffee juice lemonade mead milk potion rum soda tea water whisky "
    "wine",
)
CLOTHING = _kind(
    "wear",
    "wearable",
    "clothing clothes costume garment armor armour",
    "apron boot cap cape cloak coat costume crown dress glove goggles gown hat helmet jacket mask "
    "necklace robe scarf shirt shoe spectacles suit trousers waistcoat",
)
KINDS = (FOOD, DRINK, CLOTHING)

_PORTION = re.compile(
    r"(?:.*-)?(?:bag|bottle|bowl|bunch|cup|flask|glass|jar|loaf|mug|pair|piece|pint|plate|pot|slice"
    r"|tin|wedge|wheel)-of-"
)


def _nouns_of(name: str) -> set[str]:
    """Return what a name says that a thing is: a `Jar of Jam` is jam, and a `Jam Spoon` is not."""
    words = _PORTION.sub("", values.slug(name.partition("(")[0]), count=1)
    noun = re.split(r"-(?:of|with|for|in|on)-", words)[0].rpartition("-")[2]
    return {noun, noun.removesuffix("s")}


@lru_cache(maxsize=1024)
def kinds_of(thing: Thing, _: Sheet) -> list[Kind]:
    """Return the kinds that a thing is of, while it has this sheet."""
    return [each for each in KINDS if each.includes(thing)]


def effect_of(thing: Thing) -> str:
    """Return the prose about what a meal or a drink ought to do."""
    return values.prose(thing.fields.get("effect"))


@dataclass(frozen=True)
class Price:
    amount: float
    currency: str

    def __str__(self) -> str:
        return f"{values.tidy(self.amount):,} {self.currency}" if self.amount else "nothing"


@dataclass(frozen=True)
class Ware:
    """Something for sale: an entry of a menu, which never runs out, or one thing with a price."""

    thing: Thing
    price: Price
    is_entry: bool = True


_AMOUNT = re.compile(r"(\d[\d,]*(?:\.\d+)?) ?([^\W\d]+)?(?: each|/unit|[,;] .*| \(.*)?")
_LINE = re.compile(r"(.+?) \((.+)\)")  # Ale (1 gold)
_SELLERS = {"menu", "catalog", "catalogue", "vendor", "shop", "seller", "merchant"}
_LISTS = {"menu", "wares", "sells", "stock", "catalog", "catalogue"}
_NO_WARES = {*actions.SECTIONS, *prototypes.HOLDINGS, "objects", "npcs", "exits", "topics"}
_NO_WARES |= {"regions", "zones"}
_NOT_HANDED_OVER = {"price", "cost", "currency", "item", "id", "home", "location", "served_by"}


def price_in(fields: Mapping[str, Any], currency: str = USUAL_CURRENCY) -> Price | None:
    """Read `2` with a `currency`, `2 coins` or `free`. Any other prose is no price."""
    written = values.line(values.first(fields, "price", "cost")).lower()
    currency = values.line(fields.get("currency")).lower() or currency
    if found := _AMOUNT.fullmatch(written):
        return Price(float(found[1].replace(",", "")), found[2] or currency)
    return Price(0, currency) if re.match(r"free\b", written) else None


def as_ware(thing: Thing) -> Ware | None:
    """Return a thing as it is for sale, if it has a price that is not for what it sells."""
    price = price_in(thing.fields) if thing.portable and not wares_of(thing) else None
    return Ware(thing, price, is_entry=False) if price and not thing.is_only_listed else None


def servers_of(menu: Thing) -> set[str]:
    return {
        values.fold(name)
        for key in ("served_by", "partial_by")
        for name in values.words(menu.fields.get(key))
    }


def roles_of(character: Character) -> set[str]:
    """Return the words by which a menu may name somebody as its server."""
    names = (character.id, character.name, values.line(character.fields.get("role")))
    return set(map(values.fold, names))


def wares_of(seller: Thing | Room) -> list[Ware]:
    """Return what a seller lists. All but menus and shops sell only under `menu` or the like."""
    return _wares_of(seller, seller.sheet) if isinstance(seller, Thing) else _listed_by(seller)


@lru_cache(maxsize=1024)
def _wares_of(seller: Thing, _: Sheet) -> list[Ware]:
    return _listed_by(seller)


def _listed_by(seller: Thing | Room) -> list[Ware]:
    words = {*seller.types, *values.slug(seller.name).split("-")}
    verbs = {each.verb for each in actions.actions_of(seller.sheet)}
    is_seller = isinstance(seller, Thing) and bool(words & _SELLERS or verbs & {"buy", "order"})
    is_about = (kind for kind in KINDS if {each.removesuffix("s") for each in words} & kind.types)
    kind = next(is_about, None)
    return _wares_in(seller.sheet, is_seller, kind.flag if kind else "")


@lru_cache(maxsize=256)
def _wares_in(sheet: Sheet, is_seller: bool, flag: str) -> list[Ware]:
    currency = values.line(sheet.fields.get("currency")).lower() or USUAL_CURRENCY
    wares = []
    for label, fields in _entries(dict(sheet.fields), price_in(sheet.fields), is_seller):
        name = values.line(values.first(fields, "name", "item", "title")) or values.title(label)
        if (price := price_in(fields, currency)) and (id := values.slug(label or name)):
            kept = {key: each for key, each in fields.items() if key not in _NOT_HANDED_OVER}
            marks = {flag: True} if flag and flag not in kept else {}
            own = Sheet(sheet.file, sheet.document, {**kept, "name": name, **marks})
            wares.append(Ware(Thing(id, sheet.file, "inline", own), price))
    return wares


def _entries(
    value: Any, one_price: Price | None, for_sale: bool, is_list: bool = False
) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield the label and the fields of each entry under a value that may be a ware.

    Directly in a menu's list, an entry may be as short as `ale: 2` or `Ale (2 gold)`.
    """
    listed = [("", each) for each in value] if isinstance(value, list) else []
    for key, each in (*listed, *values.mapping(value).items()):
        fields = values.mapping(each)
        if key in _NO_WARES:
            continue
        if for_sale and fields.keys() & {"price", "cost"}:
            yield key, fields
        elif isinstance(each, dict | list):
            is_menu = key in _LISTS
            is_pair = is_list and not key and len(fields) == 1  # - cola: Brown and fizzy.
            is_plain = is_menu or is_pair or (is_list and isinstance(each, list) and not listed)
            yield from _entries(each, one_price, for_sale or is_menu, is_plain)
        elif is_list and not key and (found := _LINE.fullmatch(values.line(each))):
            yield "", {"name": found[1], "price": found[2]}
        elif is_list and key and price_in({"price": each}):
            yield key, {"price": each}
        elif is_list and one_price and each:
            price = {"price": one_price.amount, "currency": one_price.currency}
            yield key, {"description" if key else "name": each, **price}
