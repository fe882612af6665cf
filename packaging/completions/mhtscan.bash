# bash completion for mhtscan

_mhtscan() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} words=
    # bash splits --option=value into three words.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    local reading='--profile --base-url --every-reading --jobs --max-input --max-depth --max-parts
                   --max-header-field --max-seconds --no-split'
    local scanning="$reading --password --rules --max-unpacked"
    local reporting='--format --color --verbose --summary --timings --files-from --null --ignore
                     --fail-on --exit-zero'
    local options='--config --help --version'
    case $command in
    scan) options+=" $scanning $reporting --md5 --sha1" ;;
    validate) options+=" $reading $reporting --notes" ;;
    extract) options+=" $scanning --output --part --message --md5 --sha1 --ignore" ;;
    facts) options+=" $scanning --format --files-from --null" ;;
    rules | explain) options+=' --format --rules' ;;
    esac

    COMPREPLY=()
    case $previous in
    --format | -f) words='text json sarif junit html' ;;
    --color) words='auto always never' ;;
    --profile) words='auto archive mail' ;;
    --fail-on)
        words='info low medium high critical'
        [[ $command == validate ]] && words='note warning error'
        ;;
    *)
        if [[ $current == -* ]]; then
            words=$options
        elif ((COMP_CWORD == 1)); then
            words='scan validate extract explain rules facts'
        elif ((COMP_CWORD == 2)) && [[ $command == rules ]]; then
            words='list check test fields lists'
        fi
        ;;
    esac
    # With no words, bash completes file names.
    [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _mhtscan mhtscan
