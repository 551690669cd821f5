# The posts that `accurate` labels for the two smaller models.
teacher:
  bundle: accurate
  labels: build/labels
  posts:
    $TDSC_DATA/posts/congress-2020/2020-01.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-02.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-03.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-04.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-05.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-06.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-07.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-08.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-09.csv.gz: 1500
    $TDSC_DATA/posts/us2016.jsonl.gz: 5000
    $TDSC_DATA/posts/youtube_debate2024.jsonl.gz: 6000
    $TDSC_DATA/posts/reddit_us.jsonl.gz: 3500
    $TDSC_DATA/posts/brexit2016_2019.jsonl.gz: 4000
    $TDSC_DATA/posts/india2014.jsonl.gz: 500
    $TDSC_DATA/posts/india2019_rahul.jsonl.gz: 2000
    $TDSC_DATA/posts/india2023.jsonl.gz: 1500
    $TDSC_DATA/stance/pstance/train.jsonl.gz: 6000
