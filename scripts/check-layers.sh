#!/bin/sh
# Each folder of src may include only from itself and the folders before it in this list.
set -eu
layers="base nn model input view sim policy learn study report serve api cli"
cd "${1:-$(dirname "$0")/../src}"
status=0
for folder in *; do
    case " $layers " in
    *" $folder "*) ;;
    *) echo "src/$folder is not one of the layers: $layers" && status=1 && continue ;;
    esac
    later=$(echo " $layers " | sed "s/.* $folder //" | xargs | tr ' ' '|')
    if grep -rnE "#include [\"<](${later:-\.\.}|\.\.)/" "$folder"; then
        echo "src/$folder may not use the above"
        status=1
    fi
done
exit $status
