/* Other ways to say the words that schemas use. docs/format.md gives the layout. */
#ifndef ND_GLOSSARY_H
#define ND_GLOSSARY_H

#include "base/str.h"

/* The phrases of a headword, for nd_glossary_next. Empty if it has no entry. */
nd_str nd_glossary_find(nd_str glossary, nd_str headword);

/* Takes the first phrase off `phrases`. Empty at the end. */
nd_str nd_glossary_next(nd_str *phrases);

#endif
