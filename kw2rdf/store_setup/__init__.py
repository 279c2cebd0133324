"""A store's set-up: the models, vocabularies and settings that fill it, of which it keeps its own copies.

The first annotator that writes to a store becomes its set-up. A store that was filled without one, as by release 1,
records enough to tell a built-in model or vocabulary. Any other has to be given once.
"""

from kw2rdf.store_setup.choosing import Choices as Choices
from kw2rdf.store_setup.choosing import adopt_setup as adopt_setup
from kw2rdf.store_setup.choosing import annotator_for as annotator_for
from kw2rdf.store_setup.choosing import save_setup as save_setup
from kw2rdf.store_setup.choosing import setup_schemes as setup_schemes
from kw2rdf.store_setup.choosing import stored_annotator as stored_annotator
from kw2rdf.store_setup.saved import setup_version as setup_version
