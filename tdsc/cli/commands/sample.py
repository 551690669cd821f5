"""The command `tdsc sample`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tdsc.cli.formatting import counts_in_brackets
from tdsc.cli.language_warnings import note_other_languages
from tdsc.cli.options import (
    AuthorColumnOption,
    DateOrderOption,
    DayOption,
    EncodingOption,
    IdColumnOption,
    InputsArgument,
    InputTimezoneOption,
    LanguagesOption,
    SeedOption,
    TextColumnOption,
    TimeColumnOption,
    WatchlistOption,
    chosen_columns,
    read_options_without_store,
)
from tdsc.cli.output_files import new_sheet_at
from tdsc.cli.terminal import note, say
from tdsc.errors import InputError
from tdsc.storage import storage_path

if TYPE_CHECKING:
    from tdsc.scoring.posts_to_label import Sample


def sample(
    inputs: InputsArgument,
    output: Annotated[str, Option(metavar="FILE.csv", help="The sheet to create.")],
    hashtag: Annotated[
        list[str] | None,
        Option(metavar="TAG", help="Only posts with one of these hashtags. Repeatable."),
    ] = None,
    posts: Annotated[
        int | None, Option(metavar="N", min=1, help="The most posts to draw. Default: no limit.")
    ] = None,
    seed: SeedOption = 0,
    targets: WatchlistOption = None,
    only_watchlist: Annotated[
        bool,
        Option(
            "--only-watchlist",
            help="Draw at random among posts that name a watchlist's target. "
            "Default: posts with several targets, and as many with one.",
        ),
    ] = False,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="SHEET", help="Draw no post that is in this earlier sheet. Repeatable."),
    ] = None,
    languages: LanguagesOption = None,
    text_column: TextColumnOption = None,
    time_column: TimeColumnOption = None,
    id_column: IdColumnOption = None,
    author_column: AuthorColumnOption = None,
    date_order: DateOrderOption = None,
    input_timezone: InputTimezoneOption = None,
    day: DayOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Draw posts to label, for training or testing a model.

    A row is one target in one post. Retweets, near copies and very long posts are left out.

    Example: tdsc sample inbox --output labels.csv --posts 1000
    """
    file = new_sheet_at(output)
    if only_watchlist and not targets:
        raise InputError("--only-watchlist needs a watchlist. Give one with --targets.")

    from tdsc.mentions.recogniser_choice import recogniser_for
    from tdsc.readers.input_files import sources_in
    from tdsc.scoring.posts_to_label import ExcludedPosts, sample_posts
    from tdsc.scoring.run_settings import read_watchlist

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    options = read_options_without_store(
        columns, date_order, encoding, input_timezone, day, languages
    )
    sources = sources_in(inputs, options)
    draw_from = partial(
        sample_posts,
        recogniser=recogniser_for(options.languages),
        hashtags=hashtag or (),
        watchlist=read_watchlist(storage_path(targets)) if targets else None,
        most=posts,
        seed=seed,
        only_watchlist=only_watchlist,
        excluded=ExcludedPosts.of_sheets(exclude or ()),
    )
    drawn = draw_from(sources)
    set_aside = drawn.counts.set_aside
    if set_aside:  # known only once a file is read, so the draw is repeated without such files
        for name, cause in set_aside.items():
            note(f"Warning: {name} is left out: {cause}.")
        drawn = draw_from([source for source in sources if source.name not in set_aside])
    _print_counts(drawn)
    note_other_languages(drawn.counts, options.languages)
    if not drawn.posts:
        raise InputError(_empty_sample_message(bool(exclude), bool(hashtag), only_watchlist))
    file.write(drawn.as_csv())
    say(f"Wrote {output}. Fill its label column with negative, neutral or positive.")


def _print_counts(drawn: "Sample") -> None:
    """Print how many posts were read, left out and chosen, and how many rows there are to label."""
    skipped = drawn.counts.skipped
    say(f"Posts read      {drawn.counts.posts_read:,}")
    say(f"Posts left out  {skipped.total():,}{counts_in_brackets(skipped.most_common())}")
    say(f"Posts chosen    {len(drawn.posts):,}")
    say(f"Rows to label   {sum(len(post.targets) for post in drawn.posts):,}")


def _empty_sample_message(has_exclusions: bool, has_hashtags: bool, only_watchlist: bool) -> str:
    """Return the error for a sample with no posts, which says what conditions no post met."""
    subject = "No post outside the excluded sheets" if has_exclusions else "No post"
    condition = "names a listed target" if only_watchlist else "names two targets"
    if has_hashtags:
        condition = f"has such a hashtag and {condition}"
    return (
        f"{subject} {condition}, so there is no sample. "
        "Give more posts, other hashtags, or a watchlist with --targets and --only-watchlist."
    )
